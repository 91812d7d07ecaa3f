import { posix } from 'node:path'
import type { Validator } from '../agents/deps.ts'
import { MCP_SERVERS, PERMISSIONS } from '../agents/paths.ts'
import { routineValidator } from '../routines/format.ts'
import { validateSkill } from '../skills/format/validate.ts'
import { isSkillFile } from '../sources/names.ts'
import { parseMcpConfig } from '../tools/mcp/config.ts'
import { parsePermissions } from '../tools/permissions/rules-file.ts'

/** The agent's files whose formats the gate does not know itself. */
export const VALIDATORS: Validator[] = [
  { matches: (path) => path.startsWith('skills/') && isSkillFile(posix.basename(path)), validate: validateSkill },
  { matches: (path) => path === PERMISSIONS, validate: (text) => parsePermissions(text) },
  { matches: (path) => path === MCP_SERVERS, validate: (text) => parseMcpConfig(text) },
  routineValidator,
]
