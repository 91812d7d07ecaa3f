import { setTimeout as sleep } from 'node:timers/promises'
import { isAtOrUnder } from '../base/paths.ts'
import { createQueues } from '../base/queues.ts'
import { beginRecording, type OpenRecording } from './record.ts'
import { recover } from './restore/restore.ts'
import { guidanceFinder } from './review/guidance.ts'
import { differences } from './scan/compare.ts'
import { survey } from './scan/scan.ts'
import type { TurnRef } from './service.ts'
import type { Store } from './store/store.ts'
import { BACKGROUND_MARK } from './store/turns.ts'

const MIN_PAUSE_MS = 2000
/** Looking for changed guidance takes at most this share of the time. */
const BUSY_SHARE = 0.02
const CALL_POLL_MS = 200

/**
 * Records what changes while background jobs run. Between tool calls that may as well be the user's own editing, so
 * it is listed apart from the turn, when the job ends. Changed guidance is listed at once, to be held for review.
 */
export interface BackgroundRecorder {
  /** Gives the function that ends the recording. */
  follow(turn: TurnRef, job: number, folders: string[]): Promise<() => void>
  /** Records the guidance that other chats' jobs have changed so far. */
  catchUp(chatId: string): Promise<void>
}

interface Followed {
  turn: TurnRef
  folders: string[]
  recording: OpenRecording
}

export function createBackgroundRecorder(store: Store): BackgroundRecorder {
  const { deps, queries } = store
  const followed = new Set<Followed>()
  const inTurn = createQueues()
  const report = (error: unknown): unknown => deps.closing.aborted || deps.log.error('Recording a job failed', error)
  const begin = (turn: TurnRef, folders: string[]): Promise<OpenRecording> =>
    beginRecording(store, turn, { folders, isBackground: true }, deps.closing)

  /** What a running call has changed so far belongs to its turn, and would be taken for the job's. */
  async function isCallRunning({ folders }: Followed): Promise<boolean> {
    await recover(store)
    const watched = queries.column<string>(
      "SELECT value ->> 'path' FROM calls, json_each(details, '$.watched') WHERE details ->> 'isBackground' IS NULL",
    )
    return watched.some((path) => folders.some((folder) => isAtOrUnder(path, folder) || isAtOrUnder(folder, path)))
  }

  async function hasGuidanceChanged({ turn, recording }: Followed): Promise<boolean> {
    for (const { path, root: previous } of recording.watched) {
      const { root } = await store.holding(() => survey(store, path, { previous, phase: 'after' }))
      const found = [...differences(path, previous, root)]
      const guidanceOf = await guidanceFinder(turn, store, found)
      if (found.some((difference) => guidanceOf(difference.path, difference))) return true
    }
    return false
  }

  const recordGuidance = (job: Followed): Promise<void> =>
    inTurn(job.turn.id, async () => {
      if (!followed.has(job) || !(await hasGuidanceChanged(job))) return
      const previous = job.recording
      job.recording = await begin(job.turn, job.folders)
      await previous.end()
    })

  async function keepRecording(job: Followed, ended: AbortSignal): Promise<void> {
    for (let pause = MIN_PAUSE_MS; await sleep(pause, true, { signal: ended }).catch(() => false); ) {
      const startedAt = Date.now()
      if (!(await isCallRunning(job))) await recordGuidance(job).catch(report)
      pause = Math.max(MIN_PAUSE_MS, (Date.now() - startedAt) / BUSY_SHARE)
    }
    while (!deps.closing.aborted && (await isCallRunning(job))) await sleep(CALL_POLL_MS)
  }

  const finish = (job: Followed): Promise<void> =>
    inTurn(job.turn.id, () => job.recording.end().finally(() => followed.delete(job)))

  return {
    async follow(starter, number, folders) {
      const turn = { ...starter, id: `${starter.id}${BACKGROUND_MARK}${number}` }
      const job = { turn, folders, recording: await begin(turn, folders) }
      const ended = new AbortController()
      followed.add(job)
      store.track(keepRecording(job, ended.signal).finally(() => finish(job))).catch(report)
      return () => ended.abort()
    },
    async catchUp(chatId) {
      await Promise.all([...followed].filter(({ turn }) => turn.chatId !== chatId).map(recordGuidance))
    },
  }
}
