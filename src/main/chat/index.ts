import type { ChatDeps } from './deps.ts'
import { createHub } from './hub.ts'
import { purgeExpired } from './maintenance.ts'
import { startTurn } from './running/requests.ts'
import type { Chats } from './service.ts'
import { rehearse } from './rehearse.ts'

export function createChats(deps: ChatDeps): Chats {
  const hub = createHub(deps)
  return {
    hub,
    startTurn: (request) => startTurn(hub, request),
    purgeExpired: () => purgeExpired(hub),
    rehearse: (rehearsal) => rehearse(hub, rehearsal),
  }
}
