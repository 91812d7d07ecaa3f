import type { Core } from '../core/core.ts'
import { createHub } from './hub.ts'
import type { Chats } from './service.ts'

export function createChats(core: Core): Chats {
  const hub = createHub(core)
  return { hub, rehearse: async (rehearsal) => (await import('./rehearse.ts')).rehearse(hub, rehearsal) }
}
