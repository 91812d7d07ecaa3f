import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { SkillScope } from '../../../shared/contract/skills.ts'
import { failureOf } from '../../../shared/errors.ts'
import type { AgentVersion } from '../../base/agent-version.ts'
import { MCP_SERVERS } from '../../agents/paths.ts'
import { inOwnersLanguage } from '../../text/in-owners-language.ts'
import type { McpSkill } from '../../tools/service.ts'
import type { SkillsDeps } from '../deps.ts'
import { brokenFacts } from '../format/facts.ts'
import type { Finding } from '../format/findings.ts'
import type { Layer, Skill } from './view.ts'

/** A source of skills that cannot be read is listed as a broken skill, so that nothing vanishes silently. */
function rowFor(path: string, scope: SkillScope, fault: Finding): Skill {
  const entry = { folder: path, stamp: '', checksum: 0, fault, facts: brokenFacts(basename(path), fault) }
  return { name: entry.facts.name, id: `${scope}/${entry.facts.name}`, entry, scope, status: 'broken' }
}

export function missingFolders(layers: Layer[]): Skill[] {
  return layers
    .filter(({ root, scope, snapshot }) => scope === 'extra' && snapshot.entries.size === 0 && !existsSync(root.folder))
    .map(({ root }) => rowFor(root.folder, 'extra', { code: 'missingFolder' }))
}

export interface Servers {
  servers: McpSkill[]
  /** A row for `tools/mcp.json`, if it cannot be read. */
  faults: Skill[]
}

export async function serversOf(deps: SkillsDeps, agent: AgentVersion): Promise<Servers> {
  try {
    return { servers: await deps.tools.mcpSkills(agent), faults: [] }
  } catch (error) {
    const values = { cause: await inOwnersLanguage(deps, failureOf(error)) }
    return { servers: [], faults: [rowFor(join(agent.dir, MCP_SERVERS), 'mcp', { code: 'badServers', values })] }
  }
}
