import { basename, dirname, join } from 'node:path'
import type { AgentVersion } from '../../base/agent-version.ts'
import type { SkillsDeps } from '../deps.ts'
import { SKILL_FILE } from '../format/facts.ts'
import type { Entry } from '../library/entry.ts'
import type { Root } from '../library/root.ts'

/** How the agent's `skills/` on disk differs from its last commit. */
export interface Drift {
  /** Every path that differs. */
  paths: string[]
  /** Skills whose `SKILL.md` differs or is gone, as committed: they keep their names until the change is decided. */
  committed: Entry[]
}

export const NO_DRIFT: Drift = { paths: [], committed: [] }

export async function driftOf(deps: SkillsDeps, agent: AgentVersion, root: Root): Promise<Drift> {
  if (root.size === 0 && (await agent.list('skills')).length === 0) return NO_DRIFT
  const paths = await deps.agents.uncommittedSkillPaths(agent.id)
  const committed: Entry[] = []
  for (const path of paths) {
    const folder = dirname(join(agent.dir, path))
    if (basename(path).toLowerCase() !== SKILL_FILE.toLowerCase()) continue
    const text = await agent.read(path).catch(() => undefined)
    if (text === undefined) continue
    const { facts } = (await import('../format/parse.ts')).parseSkill(text, basename(folder))
    committed.push({ folder, stamp: '', checksum: 0, ...root.entries.get(folder), facts })
  }
  return { paths: paths.map((path) => join(agent.dir, path)), committed }
}

/** Whether a path that differs lies in a skill's folder, or is a link that leads to it. */
export function createDriftTest({ paths }: Drift): (folder: string) => boolean {
  const differing = new Set(paths)
  const holders = new Set(paths.flatMap(withAncestors))
  return (folder) => holders.has(folder) || (paths.length > 0 && withAncestors(folder).some((up) => differing.has(up)))
}

function withAncestors(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...withAncestors(dirname(path))]
}
