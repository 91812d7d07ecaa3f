import type { EditBase, Proposal } from '../../../shared/contract/agents.ts'
import { api } from '../../lib/api.ts'
import { createPersisted } from '../../lib/persisted.ts'

/** By path: the edited text, and what it started from. */
export type Edits = Record<string, { text: string; base: EditBase }>

/** By proposal, while it is being edited. They outlive a change of screen, and a restart. */
export const useEdits = createPersisted<Record<string, Edits | undefined>>('proposal-edits', {})

export const hasEdits = (edits: Edits | undefined): boolean => Object.keys(edits ?? {}).length > 0

export function setEdits(id: string, edits: Edits | undefined): void {
  useEdits.setState({ [id]: edits })
}

export function submitEdits(id: string, edits: Edits): Promise<Proposal> {
  const files = Object.entries(edits)
  return api.agents.editProposal({
    id,
    changes: files.map(([path, { text }]) => ({ path, content: text })),
    bases: Object.fromEntries(files.map(([path, { base }]) => [path, base])),
  })
}
