import type { SkillSummary } from '../../../shared/contract/skills.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import { isInside, shownPath } from '../../base/paths.ts'

/** A skill's folder as a path of the agent's repository, if it is one of the agent's own. */
export function ownFolder(agent: AgentVersion, { path, scope }: SkillSummary): string | undefined {
  const isOwn = scope === 'agent' && isInside(path, agent.dir)
  return isOwn ? shownPath(path, agent.dir) : undefined
}
