import type { Agents } from '../agents/service.ts'
import { fromRuntime, need } from '../base/needs.ts'
import type { Chats } from '../chat/service.ts'
import type { Models } from '../models/service.ts'
import { STORES } from '../settings/deps.ts'

export const SYSTEM_NEEDS = {
  ...fromRuntime('home', 'userHome', 'cwd', 'events', 'log', 'onClose', 'apiFor', 'close'),
  ...STORES,
  agents: need<Pick<Agents, 'gate' | 'current'>>(),
  chats: need<Pick<Chats, 'purgeExpired'>>(),
  models: need<Pick<Models, 'get'>>(),
}
export type SystemDeps = typeof SYSTEM_NEEDS
