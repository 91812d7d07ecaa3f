import { phrase } from '../../../shared/i18n/phrase.ts'
import type { ModelReply } from '../../models/service.ts'
import { type NewMessage, newNote } from '../../storage/stored-message.ts'

/** What the model is told when its reply held a call that could not run. Nothing for any other reply. */
export function noteOnUnusableCall({ lostCall, malformedCall }: Partial<ModelReply>): NewMessage | undefined {
  if (lostCall) {
    const call = lostCall.name ? `your call of ${lostCall.name}` : 'a tool call'
    const content = `Your reply reached the output limit inside ${call}. That call was lost, and no call of that reply ran. Do not resume it: call again with much less in each call. Write a long file in parts, by creating it with its start and then adding to it.`
    return newNote('event', phrase('conversation.notes.callLost'), content)
  }
  if (!malformedCall) return undefined
  const content = `Your last reply wrote a tool call as text, and nothing ran. ${malformedCall.problem} Make it again as a real tool call, or answer without one.`
  return newNote('event', phrase('conversation.notes.callMalformed'), content)
}
