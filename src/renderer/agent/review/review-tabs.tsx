import type { ReactNode } from 'react'
import type { Proposal } from '../../../shared/contract/agents.ts'
import { api } from '../../lib/api.ts'
import { ChangesView } from '../changes-view.tsx'

export function ReviewTabs({ proposal, onShown }: { proposal: Proposal; onShown(hash: string): void }): ReactNode {
  const { id, hash, files } = proposal
  return (
    <ChangesView id={hash} paths={files} load={(path) => api.agents.proposalFile({ id, path })} onShown={onShown} />
  )
}
