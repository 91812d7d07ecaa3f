import type { Proposal } from '../../shared/contract/agents.ts'
import { onDemand } from '../lib/on-demand.tsx'

export const proposesRoutines = ({ status, changes }: Proposal): boolean =>
  status === 'pending' && changes.some((file) => file.path.startsWith('routines/') && file.status !== 'deleted')

export const ProposedRoutines = onDemand(async () => ({ default: (await import('./proposed.tsx')).ProposedRoutines }))
export const RoutineTrials = onDemand(async () => ({ default: (await import('./proposed.tsx')).RoutineTrials }))
