import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { SkillScope } from '../../../shared/contract/skills.ts'
import { failureOf } from '../../../shared/errors.ts'
import type { AgentVersion } from '../../agents/service.ts'
import type { Core } from '../../core/core.ts'
import { MCP_FILE } from '../../tools/agent-files.ts'
import type { McpSkill } from '../../tools/service.ts'
import { brokenFacts } from '../format/facts.ts'
import type { Finding } from '../format/findings.ts'
import type { Layer, Skill } from './view.ts'

/** A source of skills that cannot be read is listed as a broken skill, so that nothing vanishes silently. */
function rowFor(path: string, scope: SkillScope, fault: Finding): Skill {
  const entry = { folder: path, stamp: '', checksum: 0, fault, facts: brokenFacts(basename(path), fault) }
  return { name: entry.facts.name, entry, scope, status: 'broken' }
}

export function missingFolders(layers: Layer[]): Skill[] {
  return layers
    .filter(({ root, scope }) => scope === 'extra' && root.size === 0 && !existsSync(root.folder))
    .map(({ root }) => rowFor(root.folder, 'extra', { code: 'missingFolder' }))
}

export async function serversOf(core: Core, agent: AgentVersion): Promise<{ servers: McpSkill[]; faults: Skill[] }> {
  try {
    return { servers: await core.tools.mcpSkills(agent), faults: [] }
  } catch (error) {
    const { inOwnersLanguage } = await import('../../text/in-owners-language.ts')
    const values = { cause: await inOwnersLanguage(core, failureOf(error)) }
    return { servers: [], faults: [rowFor(join(agent.dir, MCP_FILE), 'mcp', { code: 'badServers', values })] }
  }
}
