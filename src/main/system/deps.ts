import type { Api } from '../../shared/contract/index.ts'
import type { Caller } from '../../shared/contract/method.ts'
import type { Agents } from '../agents/service.ts'
import type { Runtime } from '../base/runtime.ts'
import type { Chats } from '../chat/service.ts'
import type { Models } from '../models/service.ts'
import type { Secrets } from '../settings/secrets.ts'
import type { SettingsStore } from '../settings/store.ts'
import type { Database } from '../storage/database.ts'

export interface SystemDeps extends Pick<Runtime, 'home' | 'userHome' | 'cwd' | 'events' | 'log' | 'onClose'> {
  readonly db: Database
  readonly settings: SettingsStore
  readonly secrets: Secrets
  readonly agents: Pick<Agents, 'gate' | 'current'>
  readonly chats: Pick<Chats, 'purgeExpired'>
  readonly models: Pick<Models, 'get'>
  apiFor(caller: Caller): Api
  /** Closes the whole app, as a restore must. */
  close(): Promise<void>
}
