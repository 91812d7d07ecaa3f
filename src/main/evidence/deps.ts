import type { Api } from '../../shared/contract/index.ts'
import type { Caller } from '../../shared/contract/method.ts'
import type { Agents } from '../agents/service.ts'
import type { Runtime } from '../base/runtime.ts'
import type { Chats } from '../chat/service.ts'
import type { Models } from '../models/service.ts'
import type { Secrets } from '../settings/secrets.ts'
import type { Skills } from '../skills/service.ts'

export interface EvidenceDeps extends Pick<Runtime, 'userHome' | 'cwd' | 'fetch' | 'events' | 'language' | 'onClose'> {
  readonly secrets: Secrets
  readonly agents: Pick<Agents, 'gate' | 'current' | 'at' | 'withProposal' | 'propose' | 'commitSwitch'>
  readonly models: Pick<Models, 'get'>
  readonly skills: Pick<Skills, 'visibleTo'>
  readonly chats: Pick<Chats, 'rehearse'>
  apiFor(caller: Caller): Api
}
