import type { Core } from '../core/core.ts'
import type { Chats } from './service.ts'

export function createChats(_core: Core): Chats {
  throw new Error('Chats is not built yet.')
}
