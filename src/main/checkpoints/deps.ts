import type { Runtime } from '../base/runtime.ts'
import type { Secrets } from '../settings/secrets.ts'
import type { SettingsStore } from '../settings/store.ts'
import type { Checkpoints } from './service.ts'

export interface CheckpointsDeps extends Pick<Runtime, 'home' | 'userHome' | 'events' | 'log' | 'closing' | 'onClose'> {
  readonly settings: SettingsStore
  readonly secrets: Pick<Secrets, 'redact'>
  readonly checkpoints: Checkpoints
  /** A chat's id as it is stored. Throws if there is no such chat. */
  chatIdOf(given: string): string
  /** Whether the message is on the branch of its chat that is in view. */
  isInView(chatId: string, messageId: number): boolean
  /** The id of the user's message that this message is, or answers. */
  requestAt(chatId: string, messageId: number): number
}
