import type { Version } from '../../shared/contract/agents.ts'
import type { Api } from '../../shared/contract/index.ts'

const ALL = 1_000_000

/** The versions that the agent went through to become `commit`, newest first. A merge is one step. */
export async function versionsThrough(api: Api, agentId: string, commit: string): Promise<Version[]> {
  const { versions } = await api.agents.history({ agentId, limit: ALL })
  const byCommit = new Map<string | undefined, Version>(versions.map((version) => [version.commit, version]))
  const line: Version[] = []
  let version: Version | undefined = await api.agents.version({ agentId, commit })
  for (; version; version = byCommit.get(version.parent)) line.push(version)
  return line
}
