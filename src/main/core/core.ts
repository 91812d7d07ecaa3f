import type { Agents } from '../agents/service.ts'
import type { Runtime } from '../base/runtime.ts'
import type { Chats } from '../chat/service.ts'
import type { Checkpoints } from '../checkpoints/service.ts'
import type { LocalApi } from '../http/service.ts'
import type { Models } from '../models/service.ts'
import type { STORES } from '../settings/deps.ts'
import type { Skills } from '../skills/service.ts'
import type { Tools } from '../tools/service.ts'

/** One running Prentice. Each part is made on first use, so a command pays only for those it needs. */
export interface Core extends Runtime, Readonly<typeof STORES> {
  readonly agents: Agents
  readonly chats: Chats
  readonly checkpoints: Checkpoints
  readonly localApi: LocalApi
  readonly models: Models
  readonly skills: Skills
  readonly tools: Tools
}
