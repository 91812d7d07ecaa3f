import { type AgentSummary, DEFAULT_AGENT } from '../../shared/contract/agents.ts'
import { PrenticeError } from '../../shared/errors.ts'
import type { Gate } from './gate.ts'
import { countPending } from './proposals/record.ts'
import { agentIds } from './store/folders.ts'

/** An agent that is broken is still listed, so that it can be mended or deleted. */
export async function summaryOf(gate: Gate, id: string): Promise<AgentSummary> {
  const summary: AgentSummary = {
    id,
    name: id,
    dir: gate.repository(id).dir,
    commit: '',
    pending: countPending(gate, id),
  }
  try {
    const version = await gate.deps.agents.current(id)
    summary.commit = version.commit
    return { ...summary, name: version.config.name, model: version.config.model, effort: version.config.effort }
  } catch (error) {
    if (error instanceof PrenticeError) return summary
    throw error
  }
}

export function listAgents(gate: Gate): Promise<AgentSummary[]> {
  return Promise.all([...new Set([DEFAULT_AGENT, ...agentIds(gate).sort()])].map((id) => summaryOf(gate, id)))
}
