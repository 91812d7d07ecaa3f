import { systemMethods } from '../../shared/contract/system.ts'
import type { Handlers } from '../../shared/contract/method.ts'
import type { Core } from '../core/core.ts'

export const methods = systemMethods

export function createHandlers(_core: Core): Handlers<typeof methods> {
  return {}
}
