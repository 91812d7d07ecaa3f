import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { phrase } from '../../shared/i18n/phrase.ts'
import { failureOf } from '../../shared/errors.ts'
import { shorten } from '../../shared/shorten.ts'
import { expandHome } from '../base/paths.ts'
import { isLocked, tryLock } from '../storage/process-lock.ts'
import { newNote } from '../storage/stored-message.ts'
import { plainTextOf } from '../text/plain-text.ts'
import type { RoutinesDeps } from './deps.ts'
import { EXCERPT_CHARS, FAILURES_TO_PAUSE } from './limits.ts'
import type { Readable } from './read.ts'
import type { RoutineStore, StoredRun } from './store.ts'
import { type Asking, type Result, takeTurn } from './turn.ts'

export interface RunRequest extends Pick<StoredRun, 'trigger' | 'dueAt'> {
  asking: Asking
  /** Runs in the transaction that records the run, and may call it off. */
  claim?(): boolean
}

export interface Runner {
  /** The run is stored, with its chat, before anything else happens. So no time is run twice, whatever dies. */
  start(routine: Readable, request: RunRequest): StoredRun | undefined
  /** The runs under way in this process. */
  readonly live: ReadonlyMap<number, Promise<void>>
  /** Ends the runs whose process died. They are not run again, since they may have done part of their work. */
  recover(): void
}

const FAILURES = ['failed', 'limit', 'unanswered']
/** The owner needs no telling of these. */
const SILENT = ['quiet', 'stopped']
/** Enough Markdown to fill an excerpt, long addresses included. */
const PARSED_CHARS = 10 * EXCERPT_CHARS

export function createRunner(deps: RoutinesDeps, store: RoutineStore): Runner {
  const live = new Map<number, Promise<void>>()
  const lockFile = (chatId: string): string => join(deps.home.root, 'locks', 'routine-runs', chatId)
  const excerpt = (text: string): string => shorten(text, EXCERPT_CHARS)
  deps.onClose(async () => {
    await Promise.all(live.values())
  })

  function announce(chatId: string): void {
    const { hub } = deps.chats
    if (hub.store.chats.find(chatId)?.deletedAt === undefined) hub.announce(chatId)
    deps.events.emit('routines.changed', undefined)
  }

  /** Says whether this run's failure pauses the routine. */
  function countFailures(run: StoredRun, { outcome }: Result): boolean {
    const standing = store.standing(run)
    if (!standing || run.trigger === 'trial' || outcome === 'stopped' || outcome === 'interrupted') return false
    const failures = FAILURES.includes(outcome) ? standing.failures + Number(run.trigger === 'schedule') : 0
    const pauses = failures >= FAILURES_TO_PAUSE && !standing.pausedBy
    store.saveStanding({ ...standing, failures, pausedBy: pauses ? 'failures' : standing.pausedBy })
    return pauses
  }

  function finish(run: StoredRun, result: Result): void {
    store.atomically(() => {
      if (store.findRun(run.id)?.outcome !== 'running') return
      store.updateRun(run.id, {
        ...result,
        text: result.text && excerpt(plainTextOf(result.text.slice(0, PARSED_CHARS)).replace(/\n\s+/g, '\n').trim()),
        usage: deps.chats.hub.store.chats.find(run.chatId)?.totals,
        endedAt: Date.now(),
        hasPaused: countFailures(run, result),
        untold: !SILENT.includes(result.outcome) && run.trigger !== 'trial',
        isAsking: undefined,
        question: undefined,
      })
    })
    announce(run.chatId)
  }

  function record({ agentId, name, file }: Readable, { trigger, dueAt }: RunRequest): StoredRun {
    const { chats, messages } = deps.chats.hub.store
    const { id: chatId } = chats.insert({ agentId, cwd: file.folder && expandHome(file.folder, deps.userHome) })
    chats.update(chatId, { title: name })
    const run = { agentId, name, trigger, dueAt, chatId, startedAt: Date.now() }
    if (!file.remind) return store.addRun({ ...run, outcome: 'running' })
    messages.append(chatId, newNote('event', phrase('routines.reminder', { text: file.remind })))
    return store.addRun({ ...run, outcome: 'done', endedAt: run.startedAt, text: excerpt(file.remind), untold: true })
  }

  return {
    live,
    start(routine, request) {
      deps.closing.throwIfAborted()
      let unlock: (() => void) | undefined
      const run = store.atomically(() => {
        if (request.claim?.() === false) return undefined
        const recorded = record(routine, request)
        // Before the run can be seen, so that no other process takes it for a dead one.
        if (recorded.outcome === 'running') unlock = tryLock(lockFile(recorded.chatId))
        return recorded
      })
      if (run?.outcome === 'running') {
        const ended = takeTurn(deps, store, { run, file: routine.file, asking: request.asking })
          .catch((error): Result => ({ outcome: 'failed', cause: failureOf(error) }))
          .then((result) => finish(run, result))
          .catch((error) => deps.log.error(`Recording a run of ${run.name} failed`, error))
          .finally(() => {
            live.delete(run.id)
            unlock?.()
            rmSync(lockFile(run.chatId), { force: true })
          })
        live.set(run.id, ended)
      }
      if (run) announce(run.chatId)
      return run
    },
    recover() {
      for (const run of store.running()) {
        if (live.has(run.id) || isLocked(lockFile(run.chatId))) continue
        finish(run, { outcome: 'interrupted' })
        rmSync(lockFile(run.chatId), { force: true })
      }
    },
  }
}
