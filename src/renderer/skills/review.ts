import type { Proposal } from '../../shared/contract/agents.ts'
import { openReview } from '../agent/review/open-review.tsx'
import { offerUndo } from '../agent/use-undo-toast.ts'
import { api } from '../lib/api.ts'
import { translator } from '../lib/language.ts'

/** Reviews a change that the owner has just asked for. Closing the dialog drops it. Resolves with whether it was applied. */
export function review({ id }: Proposal): Promise<boolean> {
  return openReview(id, { transient: true })
}

/** Reviews the removal of a skill or a plugin, and then offers to undo it, since nothing of it is left to click. */
export async function reviewUninstall(proposal: Proposal, name: string): Promise<boolean> {
  if (!(await review(proposal))) return false
  const { agentId, commit, risk } = await api.agents.proposal({ id: proposal.id })
  if (commit) offerUndo(translator.t('skills.uninstalled', { name }), { agentId, commit }, risk !== 'high')
  return true
}
