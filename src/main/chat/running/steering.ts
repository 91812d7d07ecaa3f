import { isDeepStrictEqual } from 'node:util'
import type { Queued } from '../../storage/unsent-rows.ts'
import { parseCommand } from '../commands/parse.ts'
import type { Hub } from '../hub.ts'
import type { Run } from './run.ts'

// A message that steers ends the turn between two steps, and starts the next one from there. So it is an ordinary
// message: it can be edited or answered again, and Undo tells what was changed after it from what was changed before.

/** Whether a queued message may join this turn. The work under way must neither gain permissions nor lose them. */
export function steers(waiting: Set<Run>, run: Run, { id, text }: Queued): boolean {
  const next = waiting.values().find(({ queuedId }) => queuedId === id)
  if (!next?.steers || run.origin.kind !== 'user' || parseCommand(text)) return false
  return isDeepStrictEqual(next.permissions, run.permissions)
}

/** Whether the turn should hand over now to the message at the head of the queue. */
export function isSteered({ store, waiting }: Hub, run: Run): boolean {
  if (waiting.size === 0 || !run.added.some(({ role }) => role === 'tool')) return false
  const [queued] = store.unsent.queue(run.chatId)
  return queued !== undefined && steers(waiting, run, queued)
}

/** The two turns get one result, which holds the messages of both. */
export function handOver(run: Run, next: Run): void {
  next.added = run.added
  next.hasTakenOver = true
  run.ended.resolve(next.ended.promise)
}
