import type { Agents } from '../agents/service.ts'
import { fromRuntime, need } from '../base/needs.ts'
import type { Checkpoints } from '../checkpoints/service.ts'
import { STORES } from '../settings/deps.ts'
import type { Tools } from './service.ts'

export interface ChatAccess {
  url: string
  token: string
  /** The ids of what the token has proposed since this was last called. */
  takeProposals(): string[]
}

export const TOOLS_NEEDS = {
  ...fromRuntime('home', 'userHome', 'env', 'cwd', 'fetch', 'isProxied'),
  ...fromRuntime('events', 'log', 'language', 'closing', 'onClose'),
  ...STORES,
  agents: need<Pick<Agents, 'current' | 'propose' | 'commitSwitch' | 'whileUnsandboxed'>>(),
  checkpoints: need<Pick<Checkpoints, 'begin' | 'prepare' | 'followJob'>>(),
  tools: need<Tools>(),
  /** Null for a chat that works in its scratch folder, and nothing for one that is deleted. */
  folderOfChat: need<(chatId: string) => string | null | undefined>(),
  /** Lets a chat's commands read and propose through the local API. */
  localApiAccess: need<(chat: { chatId: string; agentId: string }) => Promise<ChatAccess>>(),
}
export type ToolsDeps = typeof TOOLS_NEEDS
