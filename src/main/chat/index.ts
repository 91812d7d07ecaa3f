import type { ChatDeps } from './deps.ts'
import { createHub } from './hub.ts'
import { startTurn } from './running/requests.ts'
import type { Chats } from './service.ts'

export function createChats(deps: ChatDeps): Chats {
  const hub = createHub(deps)
  return {
    hub,
    startTurn: (request) => startTurn(hub, request),
    rehearse: async (rehearsal) => (await import('./rehearse.ts')).rehearse(hub, rehearsal),
  }
}
