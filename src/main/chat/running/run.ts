import type { ContextState, TurnResult } from '../../../shared/contract/chats.ts'
import type { ToolGroup } from '../../../shared/contract/tools.ts'
import type { StoredMessage } from '../../storage/stored-message.ts'
import type { LiveTurn } from './live-turn.ts'

export interface TurnOptions {
  allow: ToolGroup[]
  attended: boolean
}

/** This process's hold on a chat, from a first turn until the queue behind it is empty. */
export interface Run {
  chatId: string
  live: LiveTurn
  controller: AbortController
  /** The options that each queued message was sent with, by its id. */
  optionsOf: Map<number, TurnOptions>
  /** The queued message in hand, which stays in the queue until it is safe in the transcript. */
  takenId?: number
  /** The app is closing, which is not the user's Stop. */
  isClosing?: boolean
  added: StoredMessage[]
  /** That of the request under way. It is stored with the reply, which saves a transaction. */
  context?: ContextState
  lastRequest?: { body: unknown; sentAt: number }
  ended: PromiseWithResolvers<TurnResult>
}
