import { evidenceMethods } from '../../shared/contract/evidence.ts'
import type { Handlers } from '../../shared/contract/method.ts'
import type { Core } from '../core/core.ts'

export const methods = evidenceMethods

export function createHandlers(_core: Core): Handlers<typeof methods> {
  return {}
}
