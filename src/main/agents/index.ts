import type { Core } from '../core/core.ts'
import { createGate } from './gate.ts'
import { snapshotOf } from './git/commits.ts'
import type { Agents, AgentVersion } from './service.ts'
import { quietHead, settle } from './store/heads.ts'
import { whileUnsandboxed } from './store/unsandboxed.ts'
import { loadVersion } from './version.ts'

export function createAgents(core: Core): Agents {
  const gate = createGate(core)
  const latest = new Map<string, AgentVersion>()
  const at = async (id: string, commit: string): Promise<AgentVersion> => {
    const repo = gate.repository(id)
    return loadVersion(repo, commit, await snapshotOf(repo.objects, commit))
  }
  const current = async (id: string): Promise<AgentVersion> => {
    const { commit } = quietHead(gate, id) ?? (await gate.locked(() => settle(gate, id)))
    if (latest.get(id)?.commit !== commit) latest.set(id, await at(id, commit))
    return latest.get(id) as AgentVersion
  }
  return {
    current,
    at,
    async uncommittedSkillPaths(id: string) {
      const repo = gate.repository(id)
      const files = await snapshotOf(repo.objects, (await current(id)).commit)
      const { diskEdits } = await import('./git/disk-edits.ts')
      return (await diskEdits(repo, files, ['skills'])).map(({ path }) => path)
    },
    whileUnsandboxed: (work: () => Promise<unknown>) => whileUnsandboxed(gate, work),
    deliverOutcomes() {},
    selfUpdate: async () => ({ tools: [], currentFiles: '' }),
  } as unknown as Agents
}
