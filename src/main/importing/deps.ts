import type { Agents } from '../agents/service.ts'
import { fromRuntime, need } from '../base/needs.ts'
import type { Chats } from '../chat/service.ts'
import type { Secrets } from '../settings/secrets.ts'

export const IMPORTING_NEEDS = {
  ...fromRuntime('userHome', 'cwd', 'env', 'fetch', 'events', 'language', 'onClose'),
  secrets: need<Secrets>(),
  agents: need<Pick<Agents, 'gate' | 'current' | 'propose'>>(),
  chats: need<Pick<Chats, 'hub'>>(),
}
export type ImportingDeps = typeof IMPORTING_NEEDS
