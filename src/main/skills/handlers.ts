import { skillMethods } from '../../shared/contract/skills.ts'
import type { Handlers } from '../../shared/contract/method.ts'
import type { Core } from '../core/core.ts'

export const methods = skillMethods

export function createHandlers(_core: Core): Handlers<typeof methods> {
  return {} as Handlers<typeof methods>
}
