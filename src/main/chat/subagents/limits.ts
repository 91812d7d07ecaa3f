import type { SubagentRole } from '../../storage/chat-rows.ts'

/** Why a subagent may not call this tool, if it may not. An entry such as `github` covers that MCP server's tools. */
export function whyBarred(role: Pick<SubagentRole, 'tools' | 'barred'> | undefined, tool: string): string | undefined {
  const covers = (entry: string) => entry === tool || tool.startsWith(`${entry}__`)
  if (!role || (!role.barred.some(covers) && (role.tools?.some(covers) ?? true))) return undefined
  return `As a subagent you cannot use ${tool}. Do the job with the tools that you have, or say in your report what is left.`
}
