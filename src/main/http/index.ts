import type { Core } from '../core/core.ts'
import type { LocalApi } from './service.ts'

export function createLocalApi(_core: Core): LocalApi {
  return { accessFor: async () => ({ url: '', token: '' }), promptSection: () => '' }
}
