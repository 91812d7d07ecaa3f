import type { Runtime } from '../base/runtime.ts'
import type { Secrets } from '../settings/secrets.ts'
import type { SettingsStore } from '../settings/store.ts'
import type { Models } from './service.ts'

export interface ModelsDeps extends Pick<Runtime, 'env' | 'modelFetch'> {
  readonly settings: SettingsStore
  readonly secrets: Secrets
  readonly models: Models
}
