import { fromRuntime, need } from '../base/needs.ts'
import type { Database } from '../storage/database.ts'
import type { Secrets } from './secrets.ts'
import type { SettingsStore } from './store.ts'

/** What most parts keep their state in. */
export const STORES = { db: need<Database>(), settings: need<SettingsStore>(), secrets: need<Secrets>() }

export const SETTINGS_NEEDS = { ...fromRuntime('home', 'env', 'events'), ...STORES }
export type SettingsDeps = typeof SETTINGS_NEEDS
