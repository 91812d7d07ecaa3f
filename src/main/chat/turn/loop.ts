import { phrase } from '../../../shared/i18n/phrase.ts'
import type { ToolCall } from '../../models/service.ts'
import type { Conversation } from '../context/conversation.ts'
import { answerCall, failedCall } from './answer-call.ts'
import { askModel, type Bounds } from './ask-model.ts'
import type { TurnHost } from './host.ts'

export type TurnEnd = { reason: 'done' | 'length' | 'step-limit' } | { reason: 'would-call'; call: ToolCall }

/**
 * Asks the model and answers its calls, one after another, until it has no more. Each reply and each result is in the
 * transcript before the next thing starts, and every call has a result by the time a Stop is thrown.
 */
export async function runTurn(conversation: Conversation, host: TurnHost): Promise<TurnEnd> {
  const { deps, transcript, signal } = conversation
  const bounds: Bounds = { window: Infinity, ceiling: Infinity }
  await deps.skills.catchUp()

  for (let steps = deps.settings.get().stepLimit; steps > 0; steps--) {
    host.beforeRequest?.()
    const step = await askModel(conversation, host, bounds)
    const { toolCalls, content, incomplete } = step.reply
    if (toolCalls.length === 0) {
      if (incomplete) return { reason: 'length' }
      if (!content.trim()) transcript.note('notice', phrase('conversation.notes.emptyReply'))
      return { reason: 'done' }
    }
    for (const call of toolCalls) {
      if (signal.aborted) {
        transcript.append(failedCall(call, 'This call did not run: the user stopped the turn.'))
        continue
      }
      host.onCall?.(call)
      if (!(await answerCall(conversation, host, step, call))) return { reason: 'would-call', call }
    }
    signal.throwIfAborted()
  }
  return { reason: 'step-limit' }
}
