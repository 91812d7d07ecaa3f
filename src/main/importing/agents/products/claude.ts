import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { importsIn, instructionFilesUnder, isFile, MAX_IMPORT_DEPTH } from '../../../base/instruction-files.ts'
import { expandHome } from '../../../base/paths.ts'
import { entriesOf, type Fields, fieldsOf, stringOf } from '../../loose.ts'
import type { Collector } from '../collector.ts'
import { childrenOf, hasAny, type Product } from '../home.ts'
import { collectPlugin, collectPrompts, collectSkills } from '../installables.ts'

const DESKTOP_CONFIG = 'claude_desktop_config.json'
const INSTALLED_PLUGINS = 'plugins/installed_plugins.json'
const CONDITIONAL = /^\s*---\n(?:(?!---).*\n)*?paths:/

export const claudeDesktop: Product = {
  name: 'Claude Desktop',
  usualFolders: ({ userHome, env }) =>
    [join(userHome, 'Library/Application Support'), env.APPDATA, env.XDG_CONFIG_HOME || join(userHome, '.config')]
      .flatMap((base) => (base ? join(base, 'Claude') : []))
      .filter(claudeDesktop.owns),
  owns: (folder) => hasAny(folder, DESKTOP_CONFIG),
  read: async (folder, collect) => collect.servers((await collect.config(join(folder, DESKTOP_CONFIG))).mcpServers),
}

export const claudeCode: Product = {
  name: 'Claude Code',
  usualFolders: ({ userHome, env }) => [env.CLAUDE_CONFIG_DIR, join(userHome, '.claude')],
  owns: (folder) => basename(folder) === '.claude' || hasAny(folder, 'CLAUDE.md', INSTALLED_PLUGINS),
  async read(folder, collect) {
    const at = (path: string): string => join(folder, path)
    const settings = await collect.config(at('settings.json'))
    for (const [name, value] of Object.entries(fieldsOf(settings.env))) collect.variables.set(name, stringOf(value))

    await collectRules(collect, [at('CLAUDE.md'), ...instructionFilesUnder(at('rules'))])
    for (const project of childrenOf(at('projects'))) await collect.memories(join(project, 'memory'), basename(project))
    const moved = stringOf(settings.autoMemoryDirectory)
    if (moved) await collect.memories(expandHome(moved, collect.deps.userHome), '')

    await collectSkills(collect, at('skills'))
    await collectPrompts(collect, at('commands'), 'command')
    await collectPrompts(collect, at('agents'), 'subagent')
    await collectPlugins(collect, folder, fieldsOf(settings.enabledPlugins))

    const state = await collect.config(hasAny(folder, '.claude.json') ? at('.claude.json') : `${folder}.json`)
    collect.servers(state.mcpServers)
    for (const [of, { mcpServers }] of entriesOf(state.projects))
      collect.servers(mcpServers, { caution: 'project', of })

    if (settings.hooks) collect.leave('settings.json', 'hooks')
    collect.leaveFiles('noTiming', ...childrenOf(at('scheduled-tasks')))
    collect.leaveFiles('keys', at('.credentials.json'))
    collect.leaveFiles('chats', at('projects'), at('history.jsonl'))
  },
}

/** With the files that they name as `@path`. */
async function collectRules(collect: Collector, first: string[]): Promise<void> {
  const depths = new Map(first.map((path) => [path, 0]))
  for (const [path, depth] of depths) {
    if (!/\.(md|txt)$/i.test(path)) {
      collect.leaveFiles('unknownFormat', path)
      continue
    }
    const text = await collect.text(path)
    if (!text) continue
    await collect.rules(path, CONDITIONAL.test(text) ? 'conditional' : undefined)
    const named = depth < MAX_IMPORT_DEPTH ? importsIn(text, path, collect.deps.userHome).filter(isFile) : []
    for (const file of named) if (!depths.has(file)) depths.set(file, depth + 1)
  }
}

async function collectPlugins(collect: Collector, folder: string, enabled: Fields): Promise<void> {
  const { plugins } = await collect.config(join(folder, INSTALLED_PLUGINS))
  for (const [key, listed] of Object.entries(fieldsOf(plugins))) {
    const [name = key, market = ''] = key.split('@')
    const records = [listed].flat().map(fieldsOf)
    const record = records.find(({ scope = 'user' }) => scope === 'user') ?? records[0] ?? {}
    // The recorded path is stale after a move to another computer.
    const cached = join(folder, 'plugins/cache', market, name, stringOf(record.version))
    const path = [stringOf(record.installPath), ...(record.version ? [cached] : [])].find((one) => existsSync(one))
    const caution = enabled[key] === false ? 'off' : record.projectPath ? 'project' : undefined
    if (path) await collectPlugin(collect, name, path, caution)
    else collect.leave(key, 'gone')
  }
}
