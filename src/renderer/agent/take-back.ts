import type { Proposal } from '../../shared/contract/agents.ts'
import { api } from '../lib/api.ts'
import { translator } from '../lib/language.ts'
import { attempt } from '../lib/use-action.ts'
import { toast } from '../ui/toast.tsx'
import { canApply } from './review/can-apply.ts'
import { openReview } from './review/open-review.tsx'

interface Target {
  agentId: string
  commit: string
}

/** Returns to a version, after one confirmation. */
export const rollBack = (target: Target): Promise<boolean> => takeBack(api.agents.rollback, target, () => false)

/** Takes back one change, after one confirmation. */
export const undoAfterReview = (target: Target): Promise<boolean> => takeBack(api.agents.undo, target, () => false)

/**
 * Takes back one change at once, unless that is itself a high risk. A change that took one click, and after which
 * nothing has come, never takes more than one click to undo.
 */
export const undoNow = (target: Target, { tookOneClick }: { tookOneClick: boolean }): Promise<boolean> =>
  takeBack(
    api.agents.undo,
    target,
    ({ risk, baseCommit }) => risk !== 'high' || (tookOneClick && baseCommit === target.commit),
  )

async function takeBack(
  propose: (target: Target) => Promise<Proposal>,
  target: Target,
  clickSuffices: (proposal: Proposal) => boolean,
): Promise<boolean> {
  const done = await attempt(async () => {
    const proposal = await propose(target)
    const { id, hash } = proposal
    if (!canApply(proposal) || !clickSuffices(proposal)) return openReview(id, { transient: true })
    await api.agents.apply({ id, hash, confirmHighRisk: true })
    toast(translator.t('agent.undone'))
    return true
  })
  return done ?? false
}
