import { fromRuntime, need } from '../base/needs.ts'
import type { Secrets } from '../settings/secrets.ts'
import type { SettingsStore } from '../settings/store.ts'
import type { Checkpoints } from './service.ts'

export const CHECKPOINTS_NEEDS = {
  ...fromRuntime('home', 'userHome', 'events', 'log', 'closing', 'onClose'),
  settings: need<SettingsStore>(),
  secrets: need<Pick<Secrets, 'redact'>>(),
  checkpoints: need<Checkpoints>(),
  /** A chat's id as it is stored. Throws if there is no such chat. */
  chatIdOf: need<(given: string) => string>(),
  /** Whether the message is on the branch of its chat that is in view. */
  isInView: need<(chatId: string, messageId: number) => boolean>(),
  /** The folders that chats have lately worked in. */
  workingFolders: need<() => string[]>(),
  /** The id of the user's message that this message is, or answers. */
  requestAt: need<(chatId: string, messageId: number) => number>(),
}
export type CheckpointsDeps = typeof CHECKPOINTS_NEEDS
