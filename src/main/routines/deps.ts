import type { Agents } from '../agents/service.ts'
import type { Runtime } from '../base/runtime.ts'
import type { Chats } from '../chat/service.ts'
import type { Secrets } from '../settings/secrets.ts'
import type { Database } from '../storage/database.ts'
import type { Tools } from '../tools/service.ts'

export interface RoutinesDeps
  extends Pick<Runtime, 'home' | 'userHome' | 'events' | 'log' | 'language' | 'closing' | 'onClose'> {
  readonly db: Database
  readonly secrets: Secrets
  readonly agents: Agents
  readonly chats: Chats
  readonly tools: Tools
}
