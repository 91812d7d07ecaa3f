import { type Dirent, existsSync, lstatSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { readdir } from 'node:fs/promises'
import { dirname, relative, sep } from 'node:path'
import { codeOf, messageOf } from '../../../shared/errors.ts'
import { startSlices } from '../../base/slices.ts'
import { SKILL_FILE } from '../format/facts.ts'
import type { Finding } from '../format/findings.ts'
import { isWithin, type Place, stampOf } from './entry.ts'

const MAX_DEPTH = 24
const MAX_FOLDERS = 1_000_000
const FOLDERS_PER_SKILL = 10

/** Neither searched, watched nor listed. */
export const IGNORED_FOLDERS: ReadonlySet<string> = new Set(
  '.git .hg .svn .venv .tox .mypy_cache .pytest_cache __pycache__ __MACOSX node_modules site-packages'.split(' '),
)

export interface Stop {
  folder: string
  real: string
  depth: number
  /** The outermost skill folder around this one. */
  outer?: string
  isLink?: boolean
  /** Something at or above this folder is known to have changed. */
  isChanged: boolean
}

export interface WalkOptions {
  /** Paths that are known to have changed. */
  changed: ReadonlySet<string>
  /** Skill folders to pass over, with all that is inside them, unless they are among the changed. */
  known?: { has(folder: string): boolean }
  /** Looks only at these skills' folders, and not at the folders that hold them. */
  only?: string[]
  /** Gives up after finding this many skills. */
  limit: number
  /** Called before a folder is read, and for the folder that a linked `SKILL.md` really is in. */
  onEnter?(stop: Stop): void
  signal: AbortSignal
}

export interface Walk {
  places: Place[]
  passedOver: Set<string>
  /** The folders that are in no skill, each with its stamp. */
  holders: [string, string][]
  gaveUp: boolean
}

/** Finds the skills in and below `root`. Links are followed, and each real folder counts once. */
export async function walk(root: string, options: WalkOptions): Promise<Walk> {
  const { changed, known, only, limit, onEnter, signal } = options
  const found: Walk = { places: [], passedOver: new Set(), holders: [], gaveUp: false }
  const realRoot = realFolder(root)
  if (!realRoot) return found
  const stops: Stop[] = only?.map((folder) => stopAt(folder, root)) ?? [
    { folder: root, real: realRoot, depth: 0, isLink: true, isChanged: changed.has(root) },
  ]
  const links: Stop[] = []
  const entered = new Set<string>()
  const slice = startSlices(signal)
  const report = ({ folder, real, outer }: Stop, fault: Finding): void =>
    void found.places.push({ folder, real, outer, stamp: fault.code, fault })

  function follow(link: Stop): void {
    const real = realFolder(link.folder)
    if (!real) return link.outer || existsSync(link.folder) ? undefined : report(link, { code: 'brokenLink' })
    const isFoundAnyway =
      isWithin(real, realRoot ?? root) &&
      !relative(realRoot ?? root, real)
        .split(sep)
        .some((name) => IGNORED_FOLDERS.has(name))
    const isOnlyData = link.outer && !existsSync(real + sep + SKILL_FILE)
    if (!isFoundAnyway && !isOnlyData && !isWithin(link.real, real)) stops.push({ ...link, real, isLink: true })
  }

  async function enter(stop: Stop): Promise<void> {
    const { folder, real, depth } = stop
    entered.add(real)
    onEnter?.(stop)
    const enteredAt = Date.now()
    // Reading in another thread pays only for a folder that may hold thousands.
    const mayBeLarge = depth === 0 && (known !== undefined || limit === Infinity)
    const children = await (mayBeLarge ? readdir : readdirSync)(folder, { withFileTypes: true })
    if (children.some(({ name }) => name === 'pyvenv.cfg')) return
    const file = skillFileAmong(children)
    if (file) found.places.push(placeOf(stop, file, children))
    const outer = stop.outer ?? (file && depth > 0 ? folder : undefined)
    if (!outer) found.holders.push([folder, stampOf(folder, enteredAt)])
    const target = file?.isSymbolicLink() && onEnter && realPath(folder + sep + file.name)
    if (target) onEnter({ ...stop, folder: dirname(target), outer: outer ?? folder, isLink: true })
    for (const child of children) {
      if (slice.isOver()) await slice.next()
      const isLink = child.isSymbolicLink() && child !== file
      if (!(isLink || child.isDirectory()) || IGNORED_FOLDERS.has(child.name)) continue
      const path = folder + sep + child.name
      const isChanged = stop.isChanged || changed.has(path)
      if (!outer && !isChanged && known?.has(path)) found.passedOver.add(path)
      else
        (isLink ? links : stops).push({
          folder: path,
          real: real + sep + child.name,
          depth: depth + 1,
          outer,
          isChanged,
        })
    }
  }

  for (let followed = 0; stops.length > 0 || followed < links.length; ) {
    if (slice.isOver()) await slice.next()
    if (found.places.length > limit || entered.size > limit * FOLDERS_PER_SKILL) return { ...found, gaveUp: true }
    // Links come last, so that a folder is known by its own path where it has one.
    const stop = stops.pop()
    if (!stop) follow(links[followed++] as Stop)
    else if (entered.size >= MAX_FOLDERS) {
      report(stop, { code: 'tooManyFolders', values: { limit: MAX_FOLDERS } })
      break
    } else if (stop.depth > MAX_DEPTH) report(stop, { code: 'tooDeep', values: { limit: MAX_DEPTH } })
    else if (!entered.has(stop.real)) {
      try {
        await enter(stop)
      } catch (error) {
        signal.throwIfAborted()
        const cause = codeOf(error) ?? messageOf(error)
        if (cause !== 'ENOENT' && !stop.outer) report(stop, { code: 'unreadable', values: { cause } })
      }
    }
  }
  return found
}

function stopAt(folder: string, root: string): Stop {
  const depth = relative(root, folder).split(sep).length
  const real = realPath(folder)
  const isLink = real !== undefined && lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()
  return { folder, real: real ?? folder, depth, isLink, isChanged: true }
}

function skillFileAmong(children: Dirent[]): Dirent | undefined {
  const files = children.filter((child) => /^skill\.md$/i.test(child.name) && !child.isDirectory())
  return files.find(({ name }) => name === SKILL_FILE) ?? files[0]
}

function placeOf({ folder, real, outer }: Stop, { name }: Dirent, children: Dirent[]): Place {
  return {
    folder,
    real: real === folder ? undefined : real,
    outer,
    fileName: name === SKILL_FILE ? undefined : name,
    hasCode: children.some((child) => child.name === 'index.ts' || child.name === 'index.js') || undefined,
    stamp: stampOf(folder + sep + name),
  }
}

function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path)
  } catch {
    return undefined
  }
}

export function realFolder(path: string): string | undefined {
  const real = existsSync(path) ? realPath(path) : undefined
  return real && statSync(real, { throwIfNoEntry: false })?.isDirectory() ? real : undefined
}
