import type { Proposal } from '../../../shared/contract/agents.ts'

export function canApply({ status, changes, analysis }: Proposal): boolean {
  return status === 'pending' && analysis.problems.length === 0 && !changes.some((file) => file.conflict)
}
