import type { Gate } from './gate.ts'
import { selectRecords } from './proposals/record.ts'
import type { Agents } from './service.ts'

// Drafting a reversal brings `agent_versions` up to date, so every applied one is in it.
const SINCE = `agent_id = ? AND record ->> '$.undoes.commit' IS NOT NULL AND commit_id IN (
  SELECT later.commit_id FROM agent_versions known JOIN agent_versions later USING (agent_id)
  WHERE agent_id = ? AND known.commit_id = ? AND later.seq > known.seq) ORDER BY rowid`

export function reversalsSince(gate: Gate, agentId: string, commit: string): ReturnType<Agents['reversalsSince']> {
  return selectRecords(gate, SINCE, agentId, agentId, commit).flatMap(({ intent, undoes }) =>
    undoes ? [{ intent, undoes }] : [],
  )
}
