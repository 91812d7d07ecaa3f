import type { Agents } from '../agents/service.ts'
import { fromRuntime, need } from '../base/needs.ts'
import type { Chats } from '../chat/service.ts'
import type { Secrets } from '../settings/secrets.ts'
import type { Database } from '../storage/database.ts'
import type { Tools } from '../tools/service.ts'

export const ROUTINES_NEEDS = {
  ...fromRuntime('home', 'userHome', 'events', 'log', 'language', 'closing', 'onClose'),
  db: need<Database>(),
  secrets: need<Secrets>(),
  agents: need<Agents>(),
  chats: need<Chats>(),
  tools: need<Tools>(),
}
export type RoutinesDeps = typeof ROUTINES_NEEDS
