import { basename, dirname, join } from 'node:path'
import type { AgentVersion } from '../../base/agent-version.ts'
import { isSkillFile } from '../../sources/names.ts'
import type { SkillsDeps } from '../deps.ts'
import type { Entry } from '../library/entry.ts'
import type { Root } from '../library/root.ts'
import type { Snapshot } from '../library/snapshot.ts'

/** How the agent's `skills/` on disk differs from its last commit. */
export interface Drift {
  /** Every path that differs. */
  paths: string[]
  /** Skills whose `SKILL.md` differs or is gone, as committed: they keep their names until the change is decided. */
  committed: Entry[]
}

export const NO_DRIFT: Drift = { paths: [], committed: [] }

/** Asks git again only after a commit, or a scan of the agent's `skills/`. */
export function createDriftReader(deps: SkillsDeps): (agent: AgentVersion, root: Root) => Promise<Drift> {
  const latest = new WeakMap<Root, { key: string; drift: Promise<Drift> }>()
  return (agent, root) => {
    const key = `${agent.commit} ${root.scans}`
    const known = latest.get(root)
    if (known?.key === key) return known.drift
    const drift = driftOf(deps, agent, root.snapshot)
    latest.set(root, { key, drift })
    drift.catch(() => latest.delete(root))
    return drift
  }
}

async function driftOf(deps: SkillsDeps, agent: AgentVersion, { entries }: Snapshot): Promise<Drift> {
  if (entries.size === 0 && (await agent.list('skills')).length === 0) return NO_DRIFT
  const paths = await deps.agents.uncommittedSkillPaths(agent.id)
  const committed: Entry[] = []
  for (const path of paths) {
    const folder = dirname(join(agent.dir, path))
    if (!isSkillFile(basename(path))) continue
    const text = await agent.read(path).catch(() => undefined)
    if (text === undefined) continue
    const { facts } = (await import('../format/parse.ts')).parseSkill(text, basename(folder))
    committed.push({ folder, stamp: '', checksum: 0, ...entries.get(folder), facts })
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
