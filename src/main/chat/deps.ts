import type { AgentSummary } from '../../shared/contract/agents.ts'
import type { Api } from '../../shared/contract/index.ts'
import type { Caller } from '../../shared/contract/method.ts'
import type { Agents } from '../agents/service.ts'
import type { Runtime } from '../base/runtime.ts'
import type { Checkpoints } from '../checkpoints/service.ts'
import type { Models } from '../models/service.ts'
import type { Secrets } from '../settings/secrets.ts'
import type { SettingsStore } from '../settings/store.ts'
import type { Skills } from '../skills/service.ts'
import type { Database } from '../storage/database.ts'
import type { Tools } from '../tools/service.ts'
import type { CommandContext } from './commands/command.ts'
import type { Chats } from './service.ts'

export interface ChatDeps
  extends Pick<
    Runtime,
    'home' | 'env' | 'userHome' | 'cwd' | 'watching' | 'events' | 'log' | 'language' | 'closing' | 'onClose'
  > {
  readonly db: Database
  readonly settings: SettingsStore
  readonly secrets: Secrets
  readonly agents: Pick<Agents, 'current' | 'at' | 'deliverOutcomes' | 'reversalsSince' | 'rankedFacts'>
  readonly checkpoints: Omit<Checkpoints, 'store' | 'begin'>
  readonly models: Pick<Models, 'get' | 'defaultRef'>
  readonly skills: Pick<Skills, 'visibleTo' | 'catchUp' | 'appTools'>
  readonly tools: Pick<Tools, 'isTrustedFolder' | 'readAttachment' | 'mcpPrompt' | 'forgetChat' | 'chatGrants' | 'jobs'>
  readonly chats: Chats
  apiFor(caller: Caller): Api
  /** The prompt's section on the local API, for a chat that has the shell. */
  localApiSection(agentId: string): string
  /** The user's agents but this one, without those that are broken. */
  otherAgents(agentId: string): Promise<AgentSummary[]>
  /** Runs `/learn`. */
  learn(context: CommandContext): Promise<void>
}
