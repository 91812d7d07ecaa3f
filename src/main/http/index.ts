import type { Core } from '../core/core.ts'
import type { LocalApi } from './service.ts'

export function createLocalApi(_core: Core): LocalApi {
  throw new Error('LocalApi is not built yet.')
}
