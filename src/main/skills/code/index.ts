import type { AgentVersion } from '../../base/agent-version.ts'
import { lazy } from '../../base/lazy.ts'
import type { ToolSpec, Tool } from '../../base/tool.ts'
import type { SkillsDeps } from '../deps.ts'
import type { Snapshot } from './snapshot.ts'
import { createTrustStore, isBuiltIn, type TrustStore } from './trust-store.ts'
import { createToolLoader } from './tools.ts'

export interface CodeSkill {
  name: string
  folder: string
}

export interface CodeSkills {
  trust: TrustStore
  /** The folder's content as it is now. */
  snapshot(folder: string): Promise<Snapshot>
  /** Never runs code. */
  isTrusted(skill: CodeSkill): Promise<boolean>
  /** Throws, for code that is untrusted or does not load, an error that says what to do. */
  tools(skill: CodeSkill, agent: AgentVersion): Promise<Tool[]>
  /** The tools, if this content has been loaded before. Never runs code. */
  knownTools(skill: CodeSkill): Promise<ToolSpec[] | undefined>
  /** The tools of the built-in code skills, by skill. */
  builtInTools(): Promise<Record<string, Tool[]>>
}

export function createCodeSkills(deps: SkillsDeps): CodeSkills {
  const trust = createTrustStore(deps)
  const snapshots = lazy(async () => (await import('./snapshot.ts')).createSnapshots())
  const snapshot: CodeSkills['snapshot'] = async (folder) => (await snapshots())(folder)

  return {
    trust,
    snapshot,
    async isTrusted({ folder }) {
      if (isBuiltIn(folder)) return true
      if (!trust.latest(folder)) return false
      // Content that cannot be read is not the content that was trusted.
      return snapshot(folder).then(trust.covers, () => false)
    },
    ...createToolLoader(deps, { trust, snapshot }),
  }
}
