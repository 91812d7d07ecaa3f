import type { AgentSummary, Proposal } from '../../shared/contract/agents.ts'
import type { TurnChanges } from '../../shared/contract/checkpoints.ts'
import { type Places, setPlace, useNavigation } from '../lib/navigation.ts'

/** What each tab's list and pane are given. */
export interface TabProps {
  agent: AgentSummary
  pending: Proposal[] | undefined
  /** The turns whose instructions or skills wait for review. */
  turns: TurnChanges[]
}

/** Moves within the Agent screen, keeping what the other tabs have selected. It never brings that screen to the front. */
export function show(change: Places['agent']): void {
  setPlace('agent', { ...useNavigation.getState().places.agent, ...change })
}
