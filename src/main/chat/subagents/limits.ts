import { BASH } from '../../base/known-tools.ts'
import type { SubagentRole } from '../../storage/chat-rows.ts'

/** An entry such as `github` covers that MCP server's tools. */
const isNamedBy = (entry: string, tool: string): boolean => entry === tool || tool.startsWith(`${entry}__`)

/** Why a subagent may not call this tool, if it may not. */
export function whyBarred(role: Pick<SubagentRole, 'tools' | 'barred'> | undefined, tool: string): string | undefined {
  const covers = (entry: string) => isNamedBy(entry, tool)
  if (!role || (!role.barred.some(covers) && (role.tools?.some(covers) ?? true))) return undefined
  return `As a subagent you cannot use ${tool}. Do the job with the tools that you have, or say in your report what is left.`
}

/** Why a subagent may not make this call, if its role gives the tool patterns. */
export async function whyCallBarred(
  role: SubagentRole | undefined,
  tool: string,
  args: Record<string, unknown>,
  places: { cwd: string; userHome: string },
): Promise<string | undefined> {
  const patterns = Object.entries(role?.patterns ?? {}).flatMap(([entry, listed]) =>
    isNamedBy(entry, tool) ? listed : [],
  )
  if (patterns.length === 0) return undefined
  const { coversCall } = await import('./patterns.ts')
  if (patterns.some((pattern) => coversCall(pattern, tool, args, places))) return undefined
  return tool === BASH
    ? `As this subagent you can run only: ${patterns.join(', ')}. Give one such command in each call, with no pipe, redirection or substitution, or say in your report what is left.`
    : `As this subagent you can use ${tool} only for: ${patterns.join(', ')}. Keep to that, or say in your report what is left.`
}
