import { join, resolve } from 'node:path'
import type { SkillScope } from '../../../shared/contract/skills.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import { resourcesDir } from '../../base/entries.ts'
import {
  PROJECT_SKILL_FOLDERS,
  PROMPT_FOLDERS,
  type PromptKind,
  SHARED_SKILL_FOLDERS,
  USER_SKILL_FOLDERS,
} from '../../base/guidance.ts'
import { foldersFrom } from '../../base/instruction-files.ts'
import { expandHome, isInside, realPathOf } from '../../base/paths.ts'
import { projectRootOf } from '../../git/repository-layout.ts'
import type { SkillsDeps } from '../deps.ts'

export const BUILT_IN_ROOT: string = join(resourcesDir, 'skills')

export interface Source {
  folder: string
  scope: SkillScope
  /** Set for a folder of commands or subagents. */
  holds?: PromptKind
  /** For a copy of a skill: the original's path in its own root. */
  standsFor?: string
}

/** The roots after the agent's own, in order of precedence. */
export function sourcesOf(deps: SkillsDeps, agent: AgentVersion, cwd: string | undefined): Source[] {
  const { userHome } = deps
  const user = USER_SKILL_FOLDERS.map((path) => join(userHome, path))
  const above = cwd === undefined ? [] : parentsInRepository(deps, realPathOf(cwd))
  const project = [
    ...(cwd === undefined ? [] : PROJECT_SKILL_FOLDERS.map((path) => resolve(cwd, path))),
    ...above.flatMap((folder) => SHARED_SKILL_FOLDERS.map((path) => join(folder, path))),
  ]
  const extra = agent.config.skills.folders.map((path) => resolve(agent.dir, expandHome(path, userHome)))
  const promptsIn = (base: string, scope: SkillScope): Source[] =>
    (['command', 'subagent'] as const).map((holds) => ({ folder: resolve(base, PROMPT_FOLDERS[holds]), scope, holds }))
  const sources: Source[] = [
    ...project.map((folder): Source => ({ folder, scope: user.includes(folder) ? 'user' : 'project' })),
    ...user.map((folder): Source => ({ folder, scope: 'user' })),
    ...extra.map((folder): Source => ({ folder, scope: 'extra' })),
    // A skill wins a clash with a command, which the model could not select in its place.
    ...(cwd === undefined || resolve(cwd) === userHome ? [] : promptsIn(cwd, 'project')),
    ...above.flatMap((folder) => promptsIn(folder, 'project')),
    ...promptsIn(userHome, 'user'),
  ]
  // Seen as a project's folder, the agent's `skills/` would slip past the gate, or undo an older version.
  const seen = new Set([join(agent.dir, 'skills'), BUILT_IN_ROOT])
  const distinct = sources.filter(({ folder }) => !seen.has(folder) && seen.add(folder))
  return [...distinct, { folder: BUILT_IN_ROOT, scope: 'builtin' }]
}

/** The nearest first. A scratch folder belongs to no repository, even if Prentice's home lies in one. */
function parentsInRepository({ home, userHome }: SkillsDeps, folder: string): string[] {
  if (isInside(folder, realPathOf(home.root))) return []
  return foldersFrom(projectRootOf(folder, userHome), folder).slice(0, -1).toReversed()
}
