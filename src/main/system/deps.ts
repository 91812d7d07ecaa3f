import type { Api } from '../../shared/contract/index.ts'
import type { Caller } from '../../shared/contract/method.ts'
import type { Agents } from '../agents/service.ts'
import { fromRuntime, need } from '../base/needs.ts'
import type { Chats } from '../chat/service.ts'
import type { Models } from '../models/service.ts'
import type { Secrets } from '../settings/secrets.ts'
import type { SettingsStore } from '../settings/store.ts'
import type { Database } from '../storage/database.ts'

export const SYSTEM_NEEDS = {
  ...fromRuntime('home', 'userHome', 'cwd', 'events', 'log', 'onClose'),
  db: need<Database>(),
  settings: need<SettingsStore>(),
  secrets: need<Secrets>(),
  agents: need<Pick<Agents, 'gate' | 'current'>>(),
  chats: need<Pick<Chats, 'purgeExpired'>>(),
  models: need<Pick<Models, 'get'>>(),
  apiFor: need<(caller: Caller) => Api>(),
  /** Closes the whole app, as a restore must. */
  close: need<() => Promise<void>>(),
}
export type SystemDeps = typeof SYSTEM_NEEDS
