import type { AgentSummary, Proposal } from '../../shared/contract/agents.ts'
import { go, type Places, useNavigation } from '../lib/navigation.ts'

/** What each tab's list and pane are given. */
export interface TabProps {
  agent: AgentSummary
  pending: Proposal[] | undefined
}

/** Moves within the Agent screen, keeping what the other tabs have selected. */
export function show(change: Places['agent']): void {
  go('agent', { ...useNavigation.getState().places.agent, ...change })
}
