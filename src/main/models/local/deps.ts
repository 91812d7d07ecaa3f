import type { Runtime } from '../../base/runtime.ts'
import type { SettingsStore } from '../../settings/store.ts'

export interface LocalDeps
  extends Pick<Runtime, 'env' | 'home' | 'userHome' | 'fetch' | 'events' | 'log' | 'closing' | 'onClose'> {
  readonly settings: SettingsStore
}
