import { basename, join } from 'node:path'
import { entriesOf, type Fields, fieldsOf, listOf, stringOf } from '../../loose.ts'
import { childrenOf, hasAny, type Product } from '../home.ts'
import { collectPrompts, collectSkills } from '../installables.ts'

export const codex: Product = {
  name: 'Codex',
  usualFolders: ({ userHome, env }) => [env.CODEX_HOME, join(userHome, '.codex')],
  owns: (folder) =>
    basename(folder) === '.codex' ||
    (hasAny(folder, 'config.toml') && hasAny(folder, 'AGENTS.md', 'prompts', 'auth.json')),
  async read(folder, collect) {
    const at = (path: string): string => join(folder, path)
    if (!(await collect.rules(at('AGENTS.override.md')))?.trim()) await collect.rules(at('AGENTS.md'))
    await collect.memories(at('memories'), '')
    await collectSkills(collect, at('skills'))
    await collectPrompts(collect, at('prompts'), 'command')

    await collect.readVariables(at('.env'))
    const { mcp_servers } = await collect.config(at('config.toml'))
    collect.servers(Object.fromEntries(entriesOf(mcp_servers).map(([name, server]) => [name, serverOf(server)])))

    for (const path of childrenOf(at('automations')).filter((one) => hasAny(one, 'automation.toml'))) {
      const { name, prompt, rrule, timezone, status = 'ACTIVE' } = await collect.config(join(path, 'automation.toml'))
      collect.schedule({
        name: stringOf(name) || basename(path),
        prompt: stringOf(prompt),
        when: { rrule: stringOf(rrule) },
        timezone: stringOf(timezone),
        caution: /^active$/i.test(stringOf(status)) ? undefined : 'off',
      })
    }
    collect.leaveFiles('keys', at('auth.json'))
    collect.leaveFiles('chats', at('sessions'), at('history.jsonl'))
  },
}

/** Codex names variables in fields of their own, where others write `${NAME}`. */
function serverOf(server: Fields): Fields {
  const placeholder = (name: unknown): string => `\${${stringOf(name)}}`
  const passed = listOf(server.env_vars).map((one) => stringOf(one) || stringOf(fieldsOf(one).name))
  const env = { ...Object.fromEntries(passed.map((name) => [name, placeholder(name)])), ...fieldsOf(server.env) }
  const headers = { ...fieldsOf(server.http_headers) }
  for (const [header, name] of Object.entries(fieldsOf(server.env_http_headers))) headers[header] = placeholder(name)
  if (server.bearer_token_env_var) headers.Authorization = `Bearer ${placeholder(server.bearer_token_env_var)}`
  const unlessEmpty = (fields: Fields): Fields | undefined => (Object.keys(fields).length > 0 ? fields : undefined)
  const clientId = fieldsOf(server.oauth).client_id
  return { ...server, env: unlessEmpty(env), headers: unlessEmpty(headers), oauth: clientId && { clientId } }
}
