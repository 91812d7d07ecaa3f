import type { Handlers } from '../../shared/contract/method.ts'
import { toolMethods } from '../../shared/contract/tools.ts'
import type { Core } from '../core/core.ts'

export const methods = toolMethods

export function createHandlers(_core: Core): Handlers<typeof methods> {
  return {} as Handlers<typeof methods>
}
