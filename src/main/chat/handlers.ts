import { chatMethods } from '../../shared/contract/chats.ts'
import type { Handlers } from '../../shared/contract/method.ts'
import type { Core } from '../core/core.ts'

export const methods = chatMethods

export function createHandlers(_core: Core): Handlers<typeof methods> {
  return {} as Handlers<typeof methods>
}
