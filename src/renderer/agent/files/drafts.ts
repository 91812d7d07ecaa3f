import { createPersisted } from '../../lib/persisted.ts'

export interface Draft {
  text: string
  /** The version that the text started from, so that saving merges with whatever was applied meanwhile. */
  baseCommit: string
}

/** Edits that are not applied yet. They outlive a change of screen, and a restart. */
export const useDrafts = createPersisted<Record<string, Draft | undefined>>('agent-drafts', {})

export const draftKey = (agentId: string, path: string): string => `${agentId}/${path}`

export function setDraft(agentId: string, path: string, draft: Draft | undefined): void {
  useDrafts.setState({ [draftKey(agentId, path)]: draft })
}
