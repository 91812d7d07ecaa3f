import { type Dirent, existsSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { dirname, relative, sep } from 'node:path'
import { codeOf, messageOf, tryOr } from '../../../shared/errors.ts'
import { isRecord, parseJson } from '../../../shared/json.ts'
import type { PromptKind } from '../../base/guidance.ts'
import { isAtOrUnder } from '../../base/paths.ts'
import { startSlices } from '../../base/slices.ts'
import { isSkillFile, PLUGIN_MANIFEST } from '../../sources/names.ts'
import { CODE_ENTRIES, SKILL_FILE } from '../format/facts.ts'
import type { Finding } from '../format/findings.ts'
import { readText } from '../format/read-text.ts'
import { isPromptFile, type Manifest, PLUGIN_FOLDER, promptKindOf } from '../plugins/manifest.ts'
import { type SkillFile, stampOf } from './entry.ts'

const MAX_DEPTH = 24
const MAX_FOLDERS = 1_000_000
const FOLDERS_PER_SKILL = 10

/** Neither searched, watched nor listed. */
export const IGNORED_FOLDERS: ReadonlySet<string> = new Set(
  '.git .hg .svn .venv .tox .mypy_cache .pytest_cache __pycache__ __MACOSX node_modules site-packages'.split(' '),
)

/** A folder that the walk has reached. */
export interface Visit {
  folder: string
  real: string
  depth: number
  /** The outermost skill folder around this one. */
  outer?: string
  plugin?: { folder: string; manifest: Manifest }
  /** It is the root or a link's target, and so outside any tree that was entered before. */
  isLink?: boolean
  /** Something at or above this folder is known to have changed. */
  isChanged: boolean
}

export interface WalkOptions {
  /** Set for a root in which every Markdown file is a command, or a subagent. */
  holds?: PromptKind
  /** Paths that are known to have changed. */
  changed: ReadonlySet<string>
  /** Whether to skip a skill's folder, with all that is inside it. A folder that has changed is never skipped. */
  skips?(folder: string): boolean
  /** Gives up after finding this many skills. */
  limit: number
  /** Called before a folder is read, and for the folder that a linked `SKILL.md` really is in. */
  onEnter?(visit: Visit): void
  signal: AbortSignal
}

export interface Walk {
  files: SkillFile[]
  skipped: Set<string>
  gaveUp: boolean
}

/** Finds the skills in and below `root`. Links are followed, and each real folder counts once. */
export async function walk(root: string, options: WalkOptions): Promise<Walk> {
  const { holds, changed, skips, limit, onEnter, signal } = options
  const found: Walk = { files: [], skipped: new Set(), gaveUp: false }
  const realRoot = realFolder(root)
  if (!realRoot) return found
  const queue: Visit[] = [{ folder: root, real: realRoot, depth: 0, isLink: true, isChanged: changed.has(root) }]
  const links: Visit[] = []
  const entered = new Set<string>()
  const slice = startSlices(signal)
  const report = ({ folder, real, outer }: Visit, fault: Finding): void =>
    void found.files.push({ folder, real, outer, stamp: fault.code, fault })

  /** Queues a link's target, unless the walk reaches it anyway, it is a skill's data, or it would make a loop. */
  function follow(link: Visit): void {
    const real = realFolder(link.folder)
    if (!real) return link.outer || existsSync(link.folder) ? undefined : report(link, { code: 'brokenLink' })
    const isFoundAnyway =
      isAtOrUnder(real, realRoot ?? root) &&
      !relative(realRoot ?? root, real)
        .split(sep)
        .some((name) => IGNORED_FOLDERS.has(name))
    const isOnlyData = link.outer && !existsSync(real + sep + SKILL_FILE)
    if (!isFoundAnyway && !isOnlyData && !isAtOrUnder(link.real, real)) queue.push({ ...link, real, isLink: true })
  }

  async function enter(visit: Visit): Promise<void> {
    const { folder, real, depth } = visit
    entered.add(real)
    onEnter?.(visit)
    // Reading in another thread pays only for a folder that may hold thousands.
    const mayBeLarge = depth === 0 && (skips !== undefined || limit === Infinity)
    const children = await (mayBeLarge ? readdir : readdirSync)(folder, { withFileTypes: true })
    if (children.some(({ name }) => name === 'pyvenv.cfg')) return
    const plugin = (!holds && pluginAt(folder, children)) || visit.plugin
    const file = holds ? undefined : skillFileAmong(children)
    if (file) found.files.push(skillFileOf({ ...visit, plugin }, file, children))
    const outer = visit.outer ?? (file && depth > 0 ? folder : undefined)
    const target = file?.isSymbolicLink() && onEnter && realPath(folder + sep + file.name)
    if (target) onEnter({ ...visit, folder: dirname(target), outer: outer ?? folder, isLink: true })
    for (const child of children) {
      if (slice.isOver()) await slice.next()
      const prompt = (holds ?? plugin) && promptFileOf({ ...visit, outer, plugin }, child, holds)
      if (prompt) found.files.push(prompt)
      const isLink = child.isSymbolicLink() && child !== file && !prompt
      if (!(isLink || child.isDirectory()) || IGNORED_FOLDERS.has(child.name)) continue
      const path = folder + sep + child.name
      const isChanged = visit.isChanged || changed.has(path)
      if (!outer && !isChanged && skips?.(path)) found.skipped.add(path)
      else
        (isLink ? links : queue).push({
          folder: path,
          real: real + sep + child.name,
          depth: depth + 1,
          outer,
          plugin,
          isChanged,
        })
    }
  }

  for (let followed = 0; queue.length > 0 || followed < links.length; ) {
    if (slice.isOver()) await slice.next()
    if (found.files.length > limit || entered.size > limit * FOLDERS_PER_SKILL) return { ...found, gaveUp: true }
    // Links come last, so that a folder is known by its own path where it has one.
    const visit = queue.pop()
    if (!visit) follow(links[followed++] as Visit)
    else if (entered.size >= MAX_FOLDERS) {
      report(visit, { code: 'tooManyFolders', values: { limit: MAX_FOLDERS } })
      break
    } else if (visit.depth > MAX_DEPTH) report(visit, { code: 'tooDeep', values: { limit: MAX_DEPTH } })
    else if (!entered.has(visit.real)) {
      try {
        await enter(visit)
      } catch (error) {
        signal.throwIfAborted()
        const cause = codeOf(error) ?? messageOf(error)
        if (cause !== 'ENOENT' && !visit.outer) report(visit, { code: 'unreadable', values: { cause } })
      }
    }
  }
  return found
}

function skillFileAmong(children: Dirent[]): Dirent | undefined {
  const files = children.filter((child) => isSkillFile(child.name) && !child.isDirectory())
  return files.find(({ name }) => name === SKILL_FILE) ?? files[0]
}

/** A manifest that cannot be read leaves the plugin with its usual folders. */
function pluginAt(folder: string, children: Dirent[]): Visit['plugin'] {
  const file = `${folder}${sep}${PLUGIN_MANIFEST}`
  if (!children.some(({ name }) => name === PLUGIN_FOLDER) || !existsSync(file)) return undefined
  const text = readText(file)
  const manifest = typeof text === 'string' ? parseJson(text) : undefined
  return { folder, manifest: isRecord(manifest) ? manifest : {} }
}

function promptFileOf({ folder, outer, plugin }: Visit, child: Dirent, holds?: PromptKind): SkillFile | undefined {
  if (child.isDirectory() || !isPromptFile(child.name)) return undefined
  const path = folder + sep + child.name
  // A link in a cloned repository could otherwise pass any of the user's files off as a command.
  if (child.isSymbolicLink() && !/\.md$/i.test(realPath(path) ?? '')) return undefined
  const kind = plugin ? promptKindOf(plugin.manifest, relative(plugin.folder, path).replaceAll(sep, '/')) : holds
  return kind && { folder: path, kind, plugin: plugin?.folder, outer, stamp: stampOf(path) }
}

function skillFileOf({ folder, real, outer, plugin }: Visit, { name }: Dirent, children: Dirent[]): SkillFile {
  return {
    folder,
    real: real === folder ? undefined : real,
    outer,
    plugin: plugin?.folder,
    fileName: name === SKILL_FILE ? undefined : name,
    hasCode: children.some((child) => CODE_ENTRIES.includes(child.name)) || undefined,
    stamp: stampOf(folder + sep + name),
  }
}

function realPath(path: string): string | undefined {
  return tryOr(() => realpathSync.native(path), undefined)
}

function realFolder(path: string): string | undefined {
  const real = existsSync(path) ? realPath(path) : undefined
  return real && statSync(real, { throwIfNoEntry: false })?.isDirectory() ? real : undefined
}
