import type { Agents } from '../agents/service.ts'
import type { Runtime } from '../base/runtime.ts'
import type { Chats } from '../chat/service.ts'
import type { Secrets } from '../settings/secrets.ts'

export interface ImportingDeps
  extends Pick<Runtime, 'userHome' | 'cwd' | 'env' | 'fetch' | 'events' | 'language' | 'onClose'> {
  readonly secrets: Secrets
  readonly agents: Pick<Agents, 'gate' | 'current' | 'propose'>
  readonly chats: Pick<Chats, 'hub'>
}
