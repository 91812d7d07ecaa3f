import type { Agents } from '../agents/service.ts'
import type { Runtime } from '../base/runtime.ts'
import type { Checkpoints } from '../checkpoints/service.ts'
import type { Secrets } from '../settings/secrets.ts'
import type { SettingsStore } from '../settings/store.ts'
import type { Database } from '../storage/database.ts'
import type { Tools } from './service.ts'

export interface ChatAccess {
  url: string
  token: string
  /** The ids of what the token has proposed since this was last called. */
  takeProposals(): string[]
}

export interface ToolsDeps
  extends Pick<
    Runtime,
    'home' | 'userHome' | 'env' | 'cwd' | 'fetch' | 'isProxied' | 'events' | 'log' | 'language' | 'closing' | 'onClose'
  > {
  readonly db: Database
  readonly settings: SettingsStore
  readonly secrets: Secrets
  readonly agents: Pick<Agents, 'current' | 'propose' | 'commitSwitch' | 'whileUnsandboxed'>
  readonly checkpoints: Pick<Checkpoints, 'begin' | 'prepare' | 'followJob'>
  readonly tools: Tools
  /** Null for a chat that works in its scratch folder, and nothing for one that is deleted. */
  folderOfChat(chatId: string): string | null | undefined
  /** Lets a chat's commands read and propose through the local API. */
  localApiAccess(chat: { chatId: string; agentId: string }): Promise<ChatAccess>
}
