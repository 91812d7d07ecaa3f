import { fail } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import type { ToolCall } from '../../models/service.ts'
import type { Conversation } from '../context/conversation.ts'
import { answerCalls } from './answer-call.ts'
import { askModel, type Bounds } from './ask-model.ts'
import type { TurnHost } from './host.ts'
import { Repeats } from './repeats.ts'

/** How many times in a row a model may try again after a call that could not run. */
const UNUSABLE_CALL_RETRIES = 2

export type TurnEnd =
  { reason: 'done' | 'length' | 'step-limit' | 'steered' } | { reason: 'would-call'; call: ToolCall }

/**
 * Asks the model and answers its calls until it has no more. Each reply, and the results of each batch of calls, are in
 * the transcript before the next thing starts, and every call has a result by the time a Stop is thrown.
 */
export async function runTurn(conversation: Conversation, host: TurnHost): Promise<TurnEnd> {
  const { deps, transcript, signal } = conversation
  const bounds: Bounds = { window: Infinity, ceiling: Infinity }
  const repeats = new Repeats()
  let unusableCalls = 0
  await deps.skills.catchUp()

  for (let steps = deps.settings.get().stepLimit; steps > 0; steps--) {
    if (host.isSteered?.()) return { reason: 'steered' }
    if (host.mayTakeStep?.() === false) break
    host.beforeRequest?.()
    const step = await askModel(conversation, host, bounds)
    const { toolCalls, content, incomplete, hasUnusableCall } = step.reply
    unusableCalls = hasUnusableCall ? unusableCalls + 1 : 0
    if (hasUnusableCall && unusableCalls <= UNUSABLE_CALL_RETRIES) continue
    if (toolCalls.length === 0) {
      if (incomplete) return { reason: 'length' }
      if (hasUnusableCall) throw fail('failed', 'conversation.errors.malformedCalls')
      if (!content.trim()) transcript.note('notice', phrase('conversation.notes.emptyReply'))
      return { reason: 'done' }
    }
    const unanswered = await answerCalls(conversation, host, step, repeats)
    if (unanswered) return { reason: 'would-call', call: unanswered }
    signal.throwIfAborted()
    if (repeats.stuckOn) throw fail('failed', 'conversation.errors.repeating', { tool: repeats.stuckOn })
  }
  return { reason: 'step-limit' }
}
