import type { McpSkill } from '../service.ts'
import type { Toolbox } from '../toolbox.ts'

export function createMcpSkills(_toolbox: Toolbox): (agentId: string, config: string) => McpSkill[] {
  return () => []
}
