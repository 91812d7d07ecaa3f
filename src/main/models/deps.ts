import type { Runtime } from '../base/runtime.ts'
import type { Secrets } from '../settings/secrets.ts'
import type { LocalDeps } from './local/deps.ts'
import type { Models } from './service.ts'

export interface ModelsDeps extends LocalDeps, Pick<Runtime, 'modelFetch'> {
  readonly secrets: Secrets
  readonly models: Models
}
