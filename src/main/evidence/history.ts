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

/** The changes to one file, up to and including the version `commit`, newest first. */
export async function changesTo(api: Api, agentId: string, path: string, commit: string): Promise<Version[]> {
  // Filtering the history by path reads every version, so it is done once, starting right at `commit`.
  const { commit: last } = await api.agents.version({ agentId, commit })
  const [newest] = (await api.agents.history({ agentId, limit: 1 })).versions
  const all = newest?.commit === last ? [] : (await api.agents.history({ agentId, limit: ALL })).versions
  const before = all[all.findIndex((version) => version.commit === last) - 1]?.commit
  return (await api.agents.history({ agentId, path, limit: ALL, before })).versions
}
