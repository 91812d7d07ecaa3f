import type { AgentsDeps } from './deps.ts'
import { createGate } from './gate.ts'
import { type Snapshot, snapshotOf } from '../git/trees.ts'
import { deliverOutcomes } from './proposals/outcomes.ts'
import { viewOf } from './proposals/record.ts'
import type { AgentVersion } from '../base/agent-version.ts'
import { diskEdits } from './repository/disk-edits.ts'
import { currentFiles } from './current-files.ts'
import { reversalsSince } from './reversals.ts'
import type { Agents } from './service.ts'
import { headIfUnchanged, reconcile } from './store/heads.ts'
import { reconcileAll, whileUnsandboxed } from './store/unsandboxed.ts'
import { unsandboxedRuns } from './store/unsandboxed-runs.ts'
import { loadVersion } from './version.ts'
import { watchAgents } from './watch.ts'

export function createAgents(deps: AgentsDeps): Agents {
  const gate = createGate(deps)
  const loaded = new Map<string, { version: AgentVersion; files: Snapshot }>()
  const skillEdits = new Map<string, string>()
  const report = (error: unknown): void => deps.log.error('Looking after the agents failed', error)

  // A process may have died while its tool ran outside the sandbox.
  if (unsandboxedRuns(gate).length > 0) gate.locked(() => reconcileAll(gate)).catch(report)
  if (deps.watching) watchAgents(gate)

  async function load(agentId: string): Promise<{ version: AgentVersion; files: Snapshot }> {
    const { commit } = headIfUnchanged(gate, agentId) ?? (await gate.locked(() => reconcile(gate, agentId)))
    const known = loaded.get(agentId)
    if (known?.version.commit === commit) return known
    const repo = gate.repository(agentId)
    await repo.cacheVersion(commit)
    const files = await snapshotOf(repo.objects, commit)
    const fresh = { version: await loadVersion(repo, commit, files), files }
    loaded.set(agentId, fresh)
    return fresh
  }

  return {
    gate,
    current: async (agentId) => (await load(agentId)).version,
    async at(agentId, start) {
      const { commit, files } = await (await import('./read.ts')).openVersion(gate, agentId, start)
      return loadVersion(gate.repository(agentId), commit, files)
    },
    withProposal: async (id) => (await import('./read.ts')).proposedVersion(gate, id),
    propose: async (request) => viewOf(await (await import('./proposals/propose.ts')).propose(gate, request)),
    commitSwitch: async (agentId, change) =>
      (await import('./proposals/propose.ts')).commitSwitch(gate, agentId, change),
    async uncommittedSkillPaths(agentId) {
      const look = (files: Snapshot): ReturnType<typeof diskEdits> =>
        diskEdits(gate.repository(agentId), files, ['skills'])
      let edits = await look((await load(agentId)).files)
      // Another process may be halfway through writing a commit's files, so look again under the lock.
      if (edits.length > 0) edits = await gate.locked(async () => look((await reconcile(gate, agentId)).files))
      const signature = JSON.stringify(edits)
      if (signature !== (skillEdits.get(agentId) ?? '[]')) deps.events.emit('agents.proposalsChanged', { agentId })
      skillEdits.set(agentId, signature)
      return edits.map(({ path }) => path)
    },
    whileUnsandboxed: (work) => whileUnsandboxed(gate, work),
    roleOfProcess: () =>
      deps.env.PRENTICE_TOKEN?.startsWith('prentice_agent_') && unsandboxedRuns(gate).length > 0 ? 'agent' : 'owner',
    deliverOutcomes: (chatId, hear) => deliverOutcomes(gate, chatId, hear),
    rankedFacts: async (agent) => (await import('./memory/facts.ts')).rankedFacts(gate, agent),
    currentFiles,
    reversalsSince: (agentId, commit) => reversalsSince(gate, agentId, commit),
  }
}
