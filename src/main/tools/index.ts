import type { Core } from '../core/core.ts'
import type { Tools } from './service.ts'

export function createTools(_core: Core): Tools {
  throw new Error('Tools is not built yet.')
}
