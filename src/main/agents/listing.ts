import type { AgentSummary } from '../../shared/contract/agents.ts'
import { DEFAULT_AGENT } from '../../shared/contract/names.ts'
import { PrenticeError } from '../../shared/errors.ts'
import { unusedName } from '../text/unused-name.ts'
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

/** A rollback, a restore or a clone can give two agents one name. The later ones then show their ids too. */
export async function listAgents(gate: Gate): Promise<AgentSummary[]> {
  const ids = [...new Set([DEFAULT_AGENT, ...agentIds(gate).sort()])]
  const agents = await Promise.all(ids.map((id) => summaryOf(gate, id)))
  return agents.map((agent) =>
    agents.find(({ name }) => isSameName(name, agent.name)) === agent
      ? agent
      : { ...agent, name: `${agent.name} (${agent.id})` },
  )
}

/** The name, with a number after it if an agent has it already. */
export async function freeName(gate: Gate, wanted: string): Promise<string> {
  const agents = await listAgents(gate)
  return unusedName(wanted, (name) => agents.some((agent) => isSameName(agent.name, name)), `${wanted} `)
}

const isSameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase()
