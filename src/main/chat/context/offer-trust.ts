import { phrase } from '../../../shared/i18n/phrase.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import type { LoadedSkill } from '../../skills/service.ts'
import { newNote } from '../../storage/stored-message.ts'
import type { Conversation } from './conversation.ts'

/** Says in the chat that an active skill's code waits for trust: once, and again when an edit has withdrawn it. */
export function offerTrust({ transcript, folder: cwd }: Conversation, agent: AgentVersion, skill: LoadedSkill): void {
  const { name, folder: path, trust } = skill
  if (!path) return
  const last = transcript.recent.findLast(
    (message) =>
      'phrase' in message && message.phrase?.key.startsWith('plugins.trust.') && message.phrase.values?.path === path,
  )
  const told = last && 'phrase' in last ? last.phrase?.key : undefined
  if (!trust && !told) return
  const said = phrase(`plugins.trust.${trust ?? 'given'}`, { name, path })
  if (said.key === told) return
  const card = trust && ({ kind: 'trust', agentId: agent.id, cwd, name, path } as const)
  const content = card ? `${said.text} This chat offers the user to review and trust it.` : said.text
  transcript.append({ ...newNote('event', said, content), card })
}
