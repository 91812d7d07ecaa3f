import type { Proposal } from '../../shared/contract/agents.ts'
import { openReview } from '../agent/review/open-review.tsx'

/** Reviews a change that the owner has just asked for. Closing the dialog drops it. Resolves with whether it was applied. */
export function review({ id }: Proposal): Promise<boolean> {
  return openReview(id, { transient: true })
}
