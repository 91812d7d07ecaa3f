import { modelMethods } from '../../shared/contract/models.ts'
import type { Handlers } from '../../shared/contract/method.ts'
import type { Core } from '../core/core.ts'

export const methods = modelMethods

export function createHandlers(_core: Core): Handlers<typeof methods> {
  return {}
}
