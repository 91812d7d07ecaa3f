import type { Core } from '../core/core.ts'
import type { Models } from './service.ts'

export function createModels(_core: Core): Models {
  throw new Error('Models is not built yet.')
}
