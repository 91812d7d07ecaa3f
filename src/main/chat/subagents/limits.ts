import type { Tool, ToolContext } from '../../base/tool.ts'
import type { SubagentRole } from '../../storage/chat-rows.ts'

/** An entry such as `github` covers that MCP server's tools. */
const isNamedBy = (entry: string, tool: string): boolean => entry === tool || tool.startsWith(`${entry}__`)

/** Why a subagent may not call this tool, if it may not. */
export function whyBarred(role: Pick<SubagentRole, 'tools' | 'barred'> | undefined, tool: string): string | undefined {
  const covers = (entry: string) => isNamedBy(entry, tool)
  if (!role || (!role.barred.some(covers) && (role.tools?.some(covers) ?? true))) return undefined
  return `As a subagent you cannot use ${tool}. Do the job with the tools that you have, or say in your report what is left.`
}

/** Why a subagent may not make this call: for the tool that it stands for, or for the patterns that its role gives. */
export async function whyCallBarred(
  role: SubagentRole,
  tool: Tool,
  args: Record<string, unknown>,
  context: ToolContext,
): Promise<string | undefined> {
  const inner = tool.standsFor?.(args)
  const barred = inner && whyBarred(role, inner)
  if (barred) return barred
  const name = inner ?? tool.name
  const patterns = Object.entries(role.patterns ?? {}).flatMap(([entry, listed]) =>
    isNamedBy(entry, name) ? listed : [],
  )
  if (patterns.length === 0) return undefined
  for (const pattern of patterns) if (await tool.patterns?.allow(pattern, args, context)) return undefined
  const advice = tool.patterns?.advice ?? 'Keep to that'
  return `As this subagent you can use ${name} only for: ${patterns.join(', ')}. ${advice}, or say in your report what is left.`
}
