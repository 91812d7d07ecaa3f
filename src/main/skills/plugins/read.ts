import { posix } from 'node:path'
import type { PluginParts } from '../../../shared/contract/plugins.ts'
import { fail } from '../../../shared/errors.ts'
import { type Phrase, phrase } from '../../../shared/i18n/phrase.ts'
import { isRecord, parseJson } from '../../../shared/json.ts'
import { isSkillFile, PLUGIN_MANIFEST } from '../../sources/names.ts'
import type { SourceFile } from '../../sources/source-files.ts'
import { decodeLossy } from '../../text/decode.ts'
import { MAX_SKILL_BYTES } from '../format/facts.ts'
import { parseEntry } from '../format/prompt-file.ts'
import { readHooks } from './hooks.ts'
import { type Manifest, pathsIn, promptKindOf } from './manifest.ts'
import { readServers, type Servers } from './servers.ts'

const OPENING_SKILL = 'skills/session-start'

/** A Claude Code plugin, as Prentice would use it. */
export interface Plugin {
  description: string
  /** What installing it copies, relative to its folder. They always include a manifest. */
  files: SourceFile[]
  parts: PluginParts
  /** With `${CLAUDE_PLUGIN_ROOT}` still to be filled. */
  servers: Servers
  /** The folder of the skill that holds what its `SessionStart` hook would print. */
  openingFolder?: string
  /** What it has that has no effect here, and why. */
  leftOut: Phrase[]
}

export async function textIn(file: SourceFile | undefined): Promise<string | undefined> {
  return file && !file.link && file.bytes <= MAX_SKILL_BYTES ? decodeLossy(await file.read()) : undefined
}

/** The object in a JSON file. Nothing if there is no file. */
export async function objectIn(file: SourceFile | undefined): Promise<Manifest | undefined> {
  if (!file) return undefined
  // Without the parser's error, which quotes the text around a mistake: that may be part of a secret.
  const value = parseJson((await textIn(file)) ?? '')
  if (isRecord(value)) return value
  throw fail('invalid', 'plugins.errors.badFile', { file: file.path })
}

/**
 * Reads a plugin from its files, and runs and fetches nothing. `listed` is what a marketplace says of it, which fills
 * the gaps in its own manifest. Throws if that manifest cannot be read.
 */
export async function readPlugin(name: string, given: SourceFile[], listed: Manifest = {}): Promise<Plugin> {
  const files = new Map(given.map((file) => [file.path, file]))
  const own = await objectIn(files.get(PLUGIN_MANIFEST))
  const manifest: Manifest = { name, ...listed, ...own }
  const leftOut: Phrase[] = []
  const add = (path: string, text: string): void => {
    const bytes = Buffer.from(text)
    files.set(path, { path, bytes: bytes.length, executable: false, read: async () => bytes })
  }
  if (!own || ['commands', 'agents'].some((key) => manifest[key] !== own[key])) {
    add(PLUGIN_MANIFEST, `${JSON.stringify(manifest, null, 2)}\n`)
  }

  /** A part's settings stand in its usual file, in files that the manifest names, or in the manifest itself. */
  async function settingsOf(key: string, usual: string): Promise<Manifest[]> {
    const found = [manifest[key]].flat().filter(isRecord)
    for (const path of new Set([usual, ...pathsIn(manifest[key])])) {
      const object = await objectIn(files.get(path)).catch(
        () => void leftOut.push(phrase('plugins.leftOut.file', { file: path })),
      )
      if (object) found.push(object)
    }
    return found
  }

  const { opening, events } = await readHooks(await settingsOf('hooks', 'hooks/hooks.json'), (path) =>
    textIn(files.get(path)),
  )
  const openingFile = opening && ('text' in opening ? `${OPENING_SKILL}/SKILL.md` : opening.skillFile)
  if (opening && 'text' in opening) add(`${OPENING_SKILL}/SKILL.md`, openingSkill(name, opening.text))

  const parts: PluginParts = { skills: [], commands: [], subagents: [], servers: [] }
  for (const file of Array.from(files.values())) {
    const { dir, base } = posix.parse(file.path)
    const kind = promptKindOf(manifest, file.path)
    if (file.link || (!kind && !isSkillFile(base))) continue
    const { usable, facts } = parseEntry((await textIn(file)) ?? '', kind ? base : posix.basename(dir) || name, kind)
    if (usable) parts[`${kind ?? 'skill'}s`].push(facts.name)
    else leftOut.push(phrase('plugins.leftOut.file', { file: file.path }))
    // The review refuses a `SKILL.md` that cannot be used, and the whole plugin with it.
    if (!usable && !kind) files.delete(file.path)
  }

  const configs = (await settingsOf('mcpServers', '.mcp.json')).map((config) => readServers(config))
  const listedServers = configs.flatMap((config) => Object.entries(config.servers))
  // An OAuth client that the plugin names was registered for another program.
  const servers = Object.fromEntries(
    listedServers.map(([server, settings]) => [server, { ...settings, oauth: undefined }]),
  )
  parts.servers = Object.keys(servers)
  leftOut.push(...configs.flatMap((config) => config.leftOut))

  const hasOpening = openingFile !== undefined && files.has(openingFile)
  if (opening && !hasOpening) events.push('SessionStart')
  if (events.length > 0) leftOut.push(phrase('plugins.leftOut.hooks', { names: [...new Set(events)].join(', ') }))
  const languages = (await settingsOf('lspServers', '.lsp.json')).flatMap(Object.keys)
  if (languages.length > 0) leftOut.push(phrase('plugins.leftOut.languageServers', { names: languages.join(', ') }))
  for (const folder of ['workflows', 'output-styles']) {
    if (given.some(({ path }) => path.startsWith(`${folder}/`)))
      leftOut.push(phrase('plugins.leftOut.folder', { folder }))
  }
  const description = typeof manifest.description === 'string' ? manifest.description : ''
  const openingFolder = hasOpening ? posix.dirname(openingFile) : undefined
  return { description, files: [...files.values()], parts, servers, openingFolder, leftOut }
}

function openingSkill(plugin: string, text: string): string {
  const description = JSON.stringify(`What the plugin ${plugin} tells the agent at the start of a chat.`)
  return `---\nname: session-start\ndescription: ${description}\ndisable-model-invocation: true\n---\n\n${text}\n`
}
