import type { TFunction } from 'i18next'
import type { Draft, SlashCommand } from '../../../shared/contract/chats.ts'
import type { Api } from '../../../shared/contract/index.ts'
import type { PhraseKey } from '../../../shared/i18n/phrase.ts'
import type { SkillRecord } from '../../storage/stored-message.ts'
import type { Conversation } from '../context/conversation.ts'

export interface CommandContext {
  /** Its transcript takes any message, such as a `system` one with a proposal's card. */
  conversation: Conversation
  /** Everything after the name. */
  args: string
  /** In the user's language. */
  t: TFunction
  /** Shows plain text, as a temporary message. */
  print(text: string): void
  onCompacting(): void
}

/** Returned by a command that a turn follows. For a `new` one, the user's message is `message`, or else its line. */
export type StartsTurn = { turn: 'new'; skillState: SkillRecord[]; message?: Draft } | { turn: 'resumed' }

export interface Command extends Omit<SlashCommand, 'description'> {
  description: PhraseKey
  /** It only prints, and so is answered at once even while a turn runs. */
  onlyPrints?: boolean
  run(context: CommandContext): Promise<StartsTurn | void> | StartsTurn | void
}

/** A command is the owner's own doing, so it calls the contract as the owner. */
export const ownersApi = ({ deps }: Conversation): Api => deps.apiFor({ role: 'owner', via: 'library' })
