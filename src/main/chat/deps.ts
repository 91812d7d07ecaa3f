import type { AgentSummary } from '../../shared/contract/agents.ts'
import type { Agents } from '../agents/service.ts'
import { fromRuntime, need } from '../base/needs.ts'
import type { Checkpoints } from '../checkpoints/service.ts'
import type { Models } from '../models/service.ts'
import { STORES } from '../settings/deps.ts'
import type { Skills } from '../skills/service.ts'
import type { Tools } from '../tools/service.ts'
import type { CommandContext } from './commands/command.ts'
import type { Chats } from './service.ts'

export const CHAT_NEEDS = {
  ...fromRuntime('home', 'env', 'userHome', 'cwd', 'watching', 'events', 'log'),
  ...fromRuntime('language', 'closing', 'onClose', 'apiFor'),
  ...STORES,
  agents: need<Pick<Agents, 'current' | 'at' | 'deliverOutcomes' | 'reversalsSince' | 'rankedFacts'>>(),
  checkpoints: need<Omit<Checkpoints, 'store' | 'begin'>>(),
  models: need<Pick<Models, 'get' | 'defaultRef'>>(),
  skills: need<Pick<Skills, 'visibleTo' | 'catchUp' | 'appTools'>>(),
  tools: need<Pick<Tools, 'isTrustedFolder' | 'readAttachment' | 'mcpPrompt' | 'forgetChat' | 'chatGrants' | 'jobs'>>(),
  chats: need<Chats>(),
  /** The prompt's section on the local API, for a chat that has the shell. */
  localApiSection: need<(agentId: string) => string>(),
  /** The user's agents but this one, without those that are broken. */
  otherAgents: need<(agentId: string) => Promise<AgentSummary[]>>(),
  /** Runs `/learn`. */
  learn: need<(context: CommandContext) => Promise<void>>(),
}
export type ChatDeps = typeof CHAT_NEEDS
