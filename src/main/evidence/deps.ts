import type { Agents } from '../agents/service.ts'
import { fromRuntime, need } from '../base/needs.ts'
import type { Chats } from '../chat/service.ts'
import type { Models } from '../models/service.ts'
import type { Secrets } from '../settings/secrets.ts'
import type { Skills } from '../skills/service.ts'

export const EVIDENCE_NEEDS = {
  ...fromRuntime('userHome', 'cwd', 'fetch', 'events', 'language', 'onClose', 'apiFor'),
  secrets: need<Secrets>(),
  agents: need<Pick<Agents, 'gate' | 'current' | 'at' | 'withProposal' | 'propose' | 'commitSwitch'>>(),
  models: need<Pick<Models, 'get'>>(),
  skills: need<Pick<Skills, 'visibleTo'>>(),
  chats: need<Pick<Chats, 'rehearse'>>(),
}
export type EvidenceDeps = typeof EVIDENCE_NEEDS
