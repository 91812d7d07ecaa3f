import { fail } from '../../../shared/errors.ts'
import { tryLock } from '../../storage/process-lock.ts'
import type { Hub } from '../hub.ts'
import { reportAfterCrash } from '../subagents/report.ts'
import { failedCall } from '../turn/answer-call.ts'

/** Locks a chat's transcript against other turns and processes, and returns the function that unlocks it. */
export function hold(hub: Hub, chatId: string): () => void {
  if (hub.runs.has(chatId)) throw fail('conflict', 'conversation.errors.busy')
  const release = tryLock(hub.lockFile(chatId))
  if (!release) throw fail('conflict', 'conversation.errors.busyElsewhere')
  return release
}

/** Changes the transcript between turns, and announces the result. */
export function whileHolding(hub: Hub, chatId: string, change: () => void): void {
  const release = hold(hub, chatId)
  try {
    hub.store.atomically(change)
  } finally {
    release()
  }
  hub.deps.events.emit('chats.reset', { chatId })
  hub.announce(chatId)
}

/** Gives a result to each call that a crash left without one. The tool is never run again in its place. */
export function answerOpenCalls(hub: Hub, chatId: string): void {
  const answered = new Set<string>()
  for (const message of hub.store.messages.backwards(chatId)) {
    if (message.role === 'tool') {
      answered.add(message.toolCallId)
      continue
    }
    const open = message.role === 'assistant' ? message.toolCalls.filter(({ id }) => !answered.has(id)) : []
    for (const [index, call] of open.entries()) {
      const report = reportAfterCrash(hub, chatId, message.id, call.id)
      // Only the first can have started, and the reads or subagents beside it.
      const failed = { ...failedCall(call, index === 0 ? MAY_HAVE_RUN : DID_NOT_RUN), stopped: !report }
      hub.post(
        chatId,
        report ? { ...failed, content: report.text, isError: !!report.isError, card: report.card } : failed,
      )
    }
    return
  }
}

const MAY_HAVE_RUN =
  'The app was interrupted during this call, so it may have run in part or in full. Check before repeating it.'
const DID_NOT_RUN = 'This call did not run, or only read: the app was interrupted before it had a result.'
