import { causeOf } from '../../../shared/errors.ts'
import { type Phrase, phrase } from '../../../shared/i18n/phrase.ts'
import { isRecord } from '../../../shared/json.ts'
import { parsePasted, type ServerSettings } from '../../tools/mcp/config.ts'

export type Servers = Record<string, ServerSettings>

/** A copy with these `${NAME}` placeholders filled. Others are left for the key store. */
export function withVariables<Value>(value: Value, variables: Record<string, string>): Value {
  const fill = (text: string): string =>
    text.replace(/\$\{(?:user_config\.)?(\w+)\}/g, (_, name: string) =>
      Object.hasOwn(variables, name) ? (variables[name] as string) : `\${${name}}`,
    )
  return JSON.parse(JSON.stringify(value), (_, part: unknown) => (typeof part === 'string' ? fill(part) : part))
}

/** The servers of a `.mcp.json`, with or without `mcpServers` around them. One bad entry does not cost the others. */
export function readServers(
  json: unknown,
  variables: Record<string, string> = {},
): { servers: Servers; leftOut: Phrase[] } {
  const listed = isRecord(json) ? (json.mcpServers ?? json) : undefined
  const servers: [string, ServerSettings][] = []
  const leftOut: Phrase[] = []
  const withoutAddress: string[] = []
  for (const [name, entry] of Object.entries(isRecord(listed) ? withVariables(listed, variables) : {})) {
    if (!isRecord(entry)) continue
    if (entry.url === '') {
      withoutAddress.push(name)
      continue
    }
    try {
      servers.push(...Object.entries(parsePasted(JSON.stringify({ mcpServers: { [name]: entry } }))))
    } catch (error) {
      leftOut.push(phrase('plugins.leftOut.badServer', { name, cause: causeOf(error) }))
    }
  }
  if (withoutAddress.length > 0) leftOut.push(phrase('plugins.leftOut.noAddress', { names: withoutAddress.join(', ') }))
  return { servers: Object.fromEntries(servers), leftOut }
}
