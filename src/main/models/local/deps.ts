import { fromRuntime, need } from '../../base/needs.ts'
import type { SettingsStore } from '../../settings/store.ts'

export const LOCAL_NEEDS = {
  ...fromRuntime('env', 'home', 'userHome', 'fetch', 'events', 'log', 'closing', 'onClose'),
  settings: need<SettingsStore>(),
}
export type LocalDeps = typeof LOCAL_NEEDS
