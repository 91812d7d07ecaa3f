import type { SubagentRole } from '../../storage/chat-rows.ts'

/** Why a subagent may not call this tool, if it may not. An entry such as `github` covers that MCP server's tools. */
export function whyBarred(role: Pick<SubagentRole, 'tools' | 'barred'> | undefined, tool: string): string | undefined {
  const covers = (entry: string) => entry === tool || tool.startsWith(`${entry}__`)
  if (!role || (!role.barred.some(covers) && (role.tools?.some(covers) ?? true))) return undefined
  return `As a subagent you cannot use ${tool}. Do the job with the tools that you have, or say in your report what is left.`
}

/** Why a subagent may not run this command, if its role names the commands that it may run. */
export async function whyCommandBarred(role: SubagentRole | undefined, command: unknown): Promise<string | undefined> {
  if (!role?.commands) return undefined
  const { plainWordsOf } = await import('../../tools/permissions/command-rules.ts')
  const written = typeof command === 'string' ? command.trim() : ''
  const line = plainWordsOf(written)?.join(' ')
  if (role.commands.some((pattern) => pattern === written || (line && matches(pattern, line)))) return undefined
  return `As this subagent you can run only: ${role.commands.join(', ')}. Give one such command in each call, with no pipe, redirection or substitution, or say in your report what is left.`
}

/** `*` stands for any text. At the end, after a colon or a space, it stands for any arguments, or none. */
function matches(pattern: string, line: string): boolean {
  const start = pattern.replace(/[: ]\*$/, '')
  const [first = '', ...parts] = (start === pattern ? `${start} ` : `${start} *`).split('*')
  const last = parts.pop()
  let rest = `${line} `
  if (last === undefined || !rest.startsWith(first)) return rest === first
  rest = rest.slice(first.length)
  for (const part of parts) {
    if (!rest.includes(part)) return false
    rest = rest.slice(rest.indexOf(part) + part.length)
  }
  return rest.endsWith(last)
}
