import { type Dirent, lstatSync, readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import ignore, { type Ignore } from 'ignore'
import picomatch from 'picomatch'
import { shownPath } from '../../base/paths.ts'

const MAX_RESULTS = 200
const MAX_SEARCHED_BYTES = 16 * 1024 * 1024
const MAX_LINE_CHARS = 200
const SEARCH_TIME_MS = 20_000
const SKIPPED_FOLDERS = ['.git', 'node_modules']

export interface Search {
  root: string
  cwd: string
  hidden: string[]
  pattern?: string
  glob?: string
}

/** Runs in a worker thread, where a slow pattern or a huge folder holds nothing up. */
export function search({ root, cwd, hidden, pattern, glob }: Search): string {
  const expression = pattern ? expressionOf(pattern) : undefined
  const matchesGlob = picomatch(glob?.replace(/^\.\//, '') || '*', { dot: true, nocase: true })
  const isWanted = (path: string): boolean =>
    [basename(path), shownPath(path, root), shownPath(path, cwd)].some((name) => matchesGlob(name))
  const deadline = Date.now() + SEARCH_TIME_MS
  const results: string[] = []
  const ending = (note: string): string => [...results.slice(0, MAX_RESULTS), `[${note}]`].join('\n')
  let tooLarge = 0

  for (const path of lstatSync(root).isDirectory() ? filesUnder(root, new Set(hidden)) : [root]) {
    if (Date.now() > deadline) return ending('Out of time. Search a smaller folder.')
    if (!isWanted(path)) continue
    const name = shownPath(path, cwd)
    if (!expression) results.push(name)
    else if (sizeOf(path) > MAX_SEARCHED_BYTES) tooLarge++
    else results.push(...matchingLines(path, expression).map((line) => `${name}:${line}`))
    if (results.length > MAX_RESULTS) return ending('There are more. Narrow the search.')
  }
  if (tooLarge) return ending(`${tooLarge} files were too large to search.`)
  return (
    results.join('\n') || 'Nothing found. Git-ignored files and node_modules are searched only when path names them.'
  )
}

function expressionOf(pattern: string): RegExp {
  const flags = /\p{Lu}/u.test(pattern.replaceAll(/\\./g, '')) ? '' : 'i'
  try {
    return new RegExp(pattern, flags)
  } catch (error) {
    throw new Error(`${(error as Error).message}. Escape special characters with \\, or use glob for file names.`)
  }
}

interface Ignored {
  folder: string
  rules: Ignore
}

/** Shallow files first, so that a list that is cut still shows the layout. Links to folders are not followed. */
function* filesUnder(root: string, hidden: Set<string>): Generator<string> {
  const queue = [{ folder: root, inherited: [] as Ignored[] }]
  for (const { folder, inherited } of queue) {
    const entries = entriesOf(folder)
    const ignored = entries.some(({ name }) => name === '.gitignore')
      ? [...inherited, { folder, rules: ignore().add(textOf(join(folder, '.gitignore'))) }]
      : inherited
    for (const entry of entries) {
      const path = join(folder, entry.name)
      if (hidden.has(path) || SKIPPED_FOLDERS.includes(entry.name) || isIgnored(path, entry, ignored)) continue
      if (entry.isDirectory()) queue.push({ folder: path, inherited: ignored })
      else yield path
    }
  }
}

function isIgnored(path: string, entry: Dirent, levels: Ignored[]): boolean {
  let verdict = false
  for (const { folder, rules } of levels) {
    const name = shownPath(path, folder) + (entry.isDirectory() ? '/' : '')
    const { ignored, unignored } = ignore.isPathValid(name) ? rules.test(name) : { ignored: false, unignored: false }
    if (ignored || unignored) verdict = ignored
  }
  return verdict
}

function matchingLines(path: string, expression: RegExp): string[] {
  const found: string[] = []
  for (const [index, line] of textOf(path).split(/\r?\n/).entries()) {
    const at = line.search(expression)
    if (at < 0) continue
    const start = line.length > MAX_LINE_CHARS ? Math.max(0, at - MAX_LINE_CHARS / 4) : 0
    if (found.push(`${index + 1}: ${line.slice(start, start + MAX_LINE_CHARS).toWellFormed()}`) > MAX_RESULTS) break
  }
  return found
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch {
    return []
  }
}

function sizeOf(path: string): number {
  return lstatSync(path, { throwIfNoEntry: false })?.size ?? 0
}

/** Empty for links, devices, binary files and files that cannot be read. */
function textOf(path: string): string {
  try {
    const bytes = lstatSync(path).isFile() ? readFileSync(path) : undefined
    return !bytes || bytes.includes(0) ? '' : new TextDecoder().decode(bytes)
  } catch {
    return ''
  }
}
