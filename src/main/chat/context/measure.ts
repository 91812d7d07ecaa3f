import type { ContextState } from '../../../shared/contract/chats.ts'
import { compose, stateOf } from './compose.ts'
import type { Conversation } from './conversation.ts'
import { frameOf } from './frame.ts'

/** The context that the next request would hold, before any compaction. */
export async function measure(conversation: Conversation): Promise<ContextState> {
  const frame = await frameOf(conversation)
  return stateOf(conversation, frame, compose(conversation, frame))
}
