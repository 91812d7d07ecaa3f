import type { FileChange, Proposal } from '../../../shared/contract/agents.ts'
import type { Phrase } from '../../../shared/i18n/phrase.ts'
import { inOwnersLanguage } from '../../text/in-owners-language.ts'
import type { SkillsDeps } from '../deps.ts'

/** The intent becomes a line in the history, so it is stored in the owner's language. */
export async function proposeAsOwner(
  deps: SkillsDeps,
  agentId: string,
  intent: Phrase,
  changes: FileChange[],
): Promise<Proposal> {
  return deps.agents.propose({ agentId, intent: await inOwnersLanguage(deps, intent), changes, proposedBy: 'owner' })
}
