import type { AgentSummary } from '../../../shared/contract/agents.ts'
import type { DEFAULT_AGENT } from '../../../shared/contract/names.ts'
import { api } from '../../lib/api.ts'
import { useQuery } from '../../lib/use-query.ts'
import { useView } from '../state/open-chat.ts'

// Importing the value would put the contract's schema library in the first bundle.
const FIRST_AGENT: typeof DEFAULT_AGENT = 'default'

export function useAgentId(): string {
  return useView(({ chat }) => chat?.agentId) ?? FIRST_AGENT
}

/** The open chat's agent, and all that it could have. */
export function useAgents(): { agent?: AgentSummary; agents: AgentSummary[] } {
  const agentId = useAgentId()
  const { data: agents = [] } = useQuery(api.agents.list, undefined, ['agents.listChanged', 'agents.committed'])
  return { agents, agent: agents.find(({ id }) => id === agentId) }
}
