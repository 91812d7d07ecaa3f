import type { Runtime } from '../base/runtime.ts'
import type { Database } from '../storage/database.ts'
import type { Secrets } from './secrets.ts'
import type { SettingsStore } from './store.ts'

export interface SettingsDeps extends Pick<Runtime, 'home' | 'env' | 'events'> {
  readonly db: Database
  readonly settings: SettingsStore
  readonly secrets: Secrets
}
