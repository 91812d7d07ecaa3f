import { posix } from 'node:path'
import type { ListedPlugin } from '../../../shared/contract/plugins.ts'
import { failureOf } from '../../../shared/errors.ts'
import { type Phrase, phrase } from '../../../shared/i18n/phrase.ts'
import { isRecord } from '../../../shared/json.ts'
import { isRemote } from '../../sources/address.ts'
import { isSkillFile, PLUGIN_MANIFEST, SOURCE_FILE } from '../../sources/names.ts'
import type { Source } from '../../sources/source.ts'
import type { SourceFile } from '../../sources/source-files.ts'
import { folderNameOf } from '../install/scaffold.ts'
import { type Manifest, MARKETPLACE, pathsIn, promptKindOf } from './manifest.ts'
import { objectIn, type Plugin, readPlugin } from './read.ts'

/** What a marketplace's entry can say in place of a plugin's own manifest. */
const LISTED_KEYS = ['description', 'version', 'skills', 'commands', 'agents', 'hooks', 'mcpServers', 'lspServers']

export interface PluginInSource extends Plugin {
  /** Safe for use as a folder name. */
  name: string
  /** Its folder inside the source. Several plugins of a marketplace may share one. */
  folder: string
}

export interface FoundPlugins {
  plugins: PluginInSource[]
  /** Those that a marketplace lists but does not hold, and those that cannot be read. */
  listed: ListedPlugin[]
}

const within = (path: string, folder: string): boolean => folder === '' || path.startsWith(`${folder}/`)

/** The plugins of a source: those of its marketplaces, and every other folder with a manifest. It fetches nothing. */
export async function findPlugins({ files, address }: Pick<Source, 'files' | 'address'>): Promise<FoundPlugins> {
  const holding = (name: string): [string, SourceFile][] =>
    files
      .filter(({ path }) => `/${path}`.endsWith(`/${name}`))
      .map((file) => [file.path.slice(0, -name.length).replace(/\/$/, ''), file])
  const manifests = new Map(holding(PLUGIN_MANIFEST))
  const wanted: { name: string; folder: string; entry?: Manifest; isShared?: boolean }[] = []
  const found: FoundPlugins = { plugins: [], listed: [] }
  const refuse = (name: string, whyNot: Phrase): void => void found.listed.push({ name, description: '', whyNot })

  for (const [top, file] of holding(MARKETPLACE)) {
    const market = await objectIn(file).catch((error: unknown) => refuse(file.path, failureOf(error)))
    const base = (isRecord(market?.metadata) && pathsIn(market.metadata.pluginRoot)[0]) || ''
    for (const entry of [market?.plugins].flat().filter(isRecord)) {
      const { name, source, description } = entry
      if (typeof name !== 'string') continue
      if (typeof source !== 'string') {
        found.listed.push({
          name,
          description: typeof description === 'string' ? description : '',
          ...addressOf(source),
        })
        continue
      }
      const places = pathsIn(source).flatMap((path) => pathsIn([posix.join(top, base, path), posix.join(top, path)]))
      const folder = places.find((place) => files.some(({ path }) => within(path, place)))
      if (folder === undefined) refuse(name, phrase('plugins.whyNot.missing', { folder: source }))
      // A plugin of a marketplace may hold a marketplace that lists only itself.
      else if (!wanted.some((other) => other.name === name && other.folder === folder))
        wanted.push({ name, folder, entry, isShared: folder === top })
    }
  }
  const sourceName =
    address
      .split(/[/\\]/)
      .at(-1)
      ?.replace(/(\.git|\.zip)?(#.*)?$/i, '') ?? ''
  for (const [folder, file] of manifests) {
    if (wanted.some((other) => other.folder === folder)) continue
    const name = (await objectIn(file).catch(() => undefined))?.name
    wanted.push({ name: typeof name === 'string' ? name : posix.basename(folder) || sourceName, folder })
  }
  if (wanted.length + found.listed.length === 0 && isBarePlugin(files)) wanted.push({ name: sourceName, folder: '' })

  for (const { name: given, folder, entry = {}, isShared } of wanted) {
    const name = folderNameOf(given) || 'plugin'
    if (found.plugins.some((other) => other.name === name)) {
      refuse(given, phrase('plugins.whyNot.twice', { folder }))
      continue
    }
    const others = [...manifests.keys()].filter((other) => other !== folder && within(other, folder))
    const own = files
      .filter(({ path }) => within(path, folder) && !others.some((other) => within(path, other)))
      .map((file) => ({ ...file, path: file.path.slice(folder ? folder.length + 1 : 0) }))
      .filter(({ path }) => posix.basename(path) !== SOURCE_FILE)
    const listed = Object.fromEntries(Object.entries(entry).filter(([key]) => LISTED_KEYS.includes(key)))
    try {
      const plugin = await readPlugin(name, isShared ? withOnlySkills(own, pathsIn(entry.skills)) : own, listed)
      found.plugins.push({ ...plugin, name, folder })
    } catch (error) {
      refuse(given, failureOf(error))
    }
  }
  return found
}

/** The manifest is optional. A lone skill, which may have a folder named `agents`, is no plugin. */
function isBarePlugin(files: SourceFile[]): boolean {
  const kinds = new Set(files.map(({ path }) => (path === '.mcp.json' ? 'server' : promptKindOf({}, path))))
  if (files.some(({ path }) => isSkillFile(path))) return false
  const hasSkills = files.some(({ path }) => isSkillFile(posix.basename(path)))
  return kinds.has('command') || (!hasSkills && (kinds.has('subagent') || kinds.has('server')))
}

/** Plugins that share the marketplace's own folder each name their skills in it. */
function withOnlySkills(files: SourceFile[], skills: string[]): SourceFile[] {
  if (skills.length === 0) return files
  const unlisted = files
    .filter(({ path }) => isSkillFile(posix.basename(path)) && !skills.some((skill) => within(path, skill)))
    .map(({ path }) => posix.dirname(path))
  return files.filter(({ path }) => !unlisted.some((folder) => within(path, folder)))
}

/** Only ever a git address or a zip on the web: a marketplace cannot point at the user's files, or run a program. */
function addressOf(source: unknown): Pick<ListedPlugin, 'address' | 'whyNot'> {
  const text = (key: string): string => (isRecord(source) && typeof source[key] === 'string' ? source[key] : '')
  const [kind, ref, path] = [text('source'), text('sha') || text('ref'), pathsIn(text('path'))[0]]
  const url = (text('url') || text('repo')).replace(/^[\w.-]+\/[\w.-]+$/, 'https://github.com/$&')
  if (!['github', 'url', 'git-subdir', 'archive'].includes(kind) || !isRemote(url)) {
    return { whyNot: phrase('plugins.whyNot.source', { kind: kind || '?' }) }
  }
  if (path) return { address: `${url}/tree/${encodeURIComponent(ref || 'HEAD')}/${path}` }
  return { address: ref ? `${url}#${ref}` : url }
}
