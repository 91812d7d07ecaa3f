import { hash } from 'node:crypto'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import type { JobSummary } from '../../../shared/contract/jobs.ts'
import { fail } from '../../../shared/errors.ts'
import type { Phrase } from '../../../shared/i18n/phrase.ts'
import { shortLine } from '../../../shared/shorten.ts'
import { isLocked, tryLock } from '../../storage/process-lock.ts'
import type { ToolsDeps } from '../deps.ts'
import { type Ending, endingPhrase, endingText, hasFailed } from './ending.ts'
import type { Job } from './job.ts'
import { KEPT_ENDED_JOBS, MAX_JOBS_PER_CHAT } from './limits.ts'

const SHOWN_LINES = 4
const SHOWN_COMMAND_CHARS = 80

/** The background commands of this process, and what the model must hear of anyone's. */
export interface Jobs {
  /** Numbers a job and runs it. `run` gives the exit code, and must not fail. */
  start(chatId: string, command: string, make: (number: number) => Job, run: JobRun): Job
  /** Throws, for the model, what became of a job that this process does not have. */
  get(chatId: string, number: number): Job
  list(chatId: string): JobSummary[]
  /** For the user. */
  stop(chatId: string, number: number): Promise<void>
  /** Nobody watches a routine, so each of its runs would leave its jobs running for good. */
  stopAfterRoutine(chatId: string): Promise<void>
  /** The model has seen how it ended. */
  markTold(job: Job): void
  /** Hands over, once, the endings that the model has not seen. */
  deliverEndings(chatId: string, deliver: (text: string, shown: Phrase) => void): void
}

type JobRun = (job: Job) => Promise<number | undefined>

interface Row {
  number: number
  command: string
  ending: string | null
}

export function createJobs(deps: ToolsDeps): Jobs {
  const { events } = deps
  /** Each with its chat's folder at the start, and whether its failure is still news to the user. */
  const jobs = new Map<Job, { folder: string | null | undefined; isShown: boolean }>()
  const running = (): Job[] => [...jobs.keys()].filter(({ ending }) => !ending)
  const find = (chatId: string, number: number): Job | undefined =>
    [...jobs.keys()].find((job) => job.chatId === chatId && job.number === number)
  const lockFile = (chatId: string, number: number): string =>
    join(deps.home.cache, 'jobs', `${hash('sha256', chatId).slice(0, 16)}-${number}`)

  // A job could write in its folder for ever, whatever the user now allows there.
  for (const event of ['chats.changed', 'chats.deleted', 'system.changedElsewhere'] as const) {
    events.on(event, () => {
      for (const job of running()) if (deps.folderOfChat(job.chatId) !== jobs.get(job)?.folder) void job.stop('chat')
    })
  }
  async function stopAll(): Promise<void> {
    await Promise.all(running().map((job) => job.stop('quit')))
  }
  deps.closing.addEventListener('abort', () => void stopAll())
  deps.onClose(stopAll)

  /** A job's process holds its lock, so a free lock on a job with no ending means that the process was killed. */
  function endingOf(chatId: string, { number, ending }: Row): Ending | undefined {
    if (ending) return JSON.parse(ending) as Ending
    if (find(chatId, number) || isLocked(lockFile(chatId, number))) return undefined
    rmSync(lockFile(chatId, number), { force: true })
    return { by: 'quit' }
  }

  function hide(job: Job | undefined): void {
    const entry = job && jobs.get(job)
    if (!job?.ending || !entry?.isShown) return
    entry.isShown = false
    events.emit('tools.jobsChanged', { chatId: job.chatId })
  }

  function markTold(chatId: string, number: number): void {
    deps.db.prepare('UPDATE jobs SET told = 1 WHERE chat_id = ? AND number = ?').run(chatId, number)
    hide(find(chatId, number))
  }

  function finish(job: Job, exitCode: number | undefined): void {
    const { chatId, number } = job
    const ending = JSON.stringify(job.finish(exitCode))
    deps.db.prepare('UPDATE jobs SET ending = ? WHERE chat_id = ? AND number = ?').run(ending, chatId, number)
    for (const old of [...jobs.keys()].filter((one) => one.ending).slice(0, -KEPT_ENDED_JOBS)) jobs.delete(old)
    events.emit('tools.jobsChanged', { chatId })
  }

  return {
    start(chatId, command, make, run) {
      deps.closing.throwIfAborted()
      const others = running().filter((job) => job.chatId === chatId)
      if (others.length >= MAX_JOBS_PER_CHAT) {
        const numbers = others.map(({ number }) => number).join(', ')
        throw new Error(`A chat runs at most ${MAX_JOBS_PER_CHAT} jobs. End one with stop_job first: ${numbers}.`)
      }
      const short = shortLine(deps.secrets.redact(command), SHOWN_COMMAND_CHARS)
      const insert = `INSERT INTO jobs (chat_id, number, command)
        SELECT @chatId, ifnull(max(number), 0) + 1, @short FROM jobs WHERE chat_id = @chatId RETURNING number`
      const number = deps.db.prepare(insert).pluck().get({ chatId, short }) as number
      const release = tryLock(lockFile(chatId, number))
      const job = make(number)
      jobs.set(job, { folder: deps.folderOfChat(chatId), isShown: true })
      events.emit('tools.jobsChanged', { chatId })
      run(job)
        .then((exitCode) => finish(job, exitCode))
        .finally(() => {
          release?.()
          rmSync(lockFile(chatId, number), { force: true })
        })
        .catch((error: unknown) => deps.log.error('Ending a job failed', error))
      return job
    },

    get(chatId, number) {
      const job = find(chatId, number)
      if (job) return job
      const rows = deps.db.prepare('SELECT * FROM jobs WHERE chat_id = ?').all(chatId) as Row[]
      const row = rows.find((one) => one.number === number)
      if (!row) {
        const known = rows.slice(-MAX_JOBS_PER_CHAT).map((one) => `${one.number} (${one.command})`)
        throw new Error(`There is no job ${number}. This chat's jobs: ${known.join(', ') || 'none'}.`)
      }
      const ending = endingOf(chatId, row)
      if (!ending) throw new Error(`Job ${number} runs in another window or terminal, and is reached only from there.`)
      markTold(chatId, number)
      throw new Error(`Job ${number} ${endingText(ending)}. Its output is gone.`)
    },

    list: (chatId) =>
      [...jobs].flatMap(([job, { isShown }]) => {
        const { number, command, ending } = job
        if (job.chatId !== chatId || !isShown || (ending && !hasFailed(ending))) return []
        const failure = hasFailed(ending) && { exitCode: ending.exitCode, lastLines: job.lastLines(SHOWN_LINES) }
        return { number, command, links: job.servers.map(({ link }) => link), ...(failure && { failure }) }
      }),

    async stop(chatId, number) {
      const job = find(chatId, number)
      if (!job) throw fail('not-found', 'jobs.noSuchJob', { number })
      await job.stop('user')
      hide(job)
    },

    async stopAfterRoutine(chatId) {
      await Promise.all(running().flatMap((job) => (job.chatId === chatId ? job.stop('routine') : [])))
    },

    markTold: ({ chatId, number }) => markTold(chatId, number),

    deliverEndings(chatId, deliver) {
      for (const row of deps.db.prepare('SELECT * FROM jobs WHERE chat_id = ? AND NOT told').all(chatId) as Row[]) {
        const ending = endingOf(chatId, row)
        if (!ending) continue
        const hint = ending.by === 'itself' && find(chatId, row.number) ? ' job_output has its last output.' : ''
        const text = `Your background job ${row.number} (${row.command}) ${endingText(ending)}, and no longer runs.`
        deliver(text + hint, endingPhrase(row.command, ending))
        markTold(chatId, row.number)
      }
    },
  }
}
