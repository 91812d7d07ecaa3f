import { fromRuntime, need } from '../base/needs.ts'
import type { Secrets } from '../settings/secrets.ts'
import { LOCAL_NEEDS } from './local/deps.ts'
import type { Models } from './service.ts'

export const MODELS_NEEDS = {
  ...LOCAL_NEEDS,
  ...fromRuntime('modelFetch'),
  secrets: need<Secrets>(),
  models: need<Models>(),
}
export type ModelsDeps = typeof MODELS_NEEDS
