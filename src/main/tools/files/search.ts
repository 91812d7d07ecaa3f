import { type Dirent, lstatSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import ignore, { type Ignore } from 'ignore'
import picomatch from 'picomatch'
import { tryOr } from '../../../shared/errors.ts'
import { entriesIn } from '../../base/folders.ts'
import { shownPath } from '../../base/paths.ts'
import { documentFormatOf } from '../../documents/formats.ts'
import { scannedPagesIn } from '../../documents/scanned-pages.ts'
import { decodeLossy } from '../../text/decode.ts'
import { firstFew } from '../../text/first-few.ts'
import { sieveFor } from '../../text/sieve.ts'
import { type Gap, searchedText } from './searched-text.ts'

const MAX_RESULTS = 200
const MAX_NAMED_GAPS = 5
const MAX_LINE_CHARS = 200
const SEARCH_TIME_MS = 20_000
const SKIPPED_FOLDERS = ['.git', 'node_modules']
const MORE = '[There are more. Narrow the search.]'
const NOTHING = 'Nothing found. Git-ignored files and node_modules are searched only when path names them.'

export interface Search {
  root: string
  cwd: string
  hidden: string[]
  pattern?: string
  glob?: string
}

/** Runs in a worker thread, where a slow pattern or a huge folder holds nothing up. */
export async function search({ root, cwd, hidden, pattern, glob }: Search): Promise<string> {
  const expression = pattern ? expressionOf(pattern) : undefined
  const mayMatch = sieveFor(...(expression ? [expression] : []))
  const matchesGlob = picomatch(glob?.replace(/^\.\//, '') || '*', { dot: true, nocase: true })
  const isWanted = (path: string): boolean =>
    !glob || [basename(path), shownPath(path, root), shownPath(path, cwd)].some((name) => matchesGlob(name))
  const deadline = Date.now() + SEARCH_TIME_MS
  const results: string[] = []
  const gaps = new Map<Gap, string[]>()
  const passOver = (gap: Gap, path: string): void => {
    if (!gaps.has(gap)) gaps.set(gap, [])
    gaps.get(gap)?.push(shownPath(path, cwd))
  }
  const ending = (note?: string): string =>
    [...results.slice(0, MAX_RESULTS), note, gapsNote(gaps)].filter(Boolean).join('\n')

  async function look(path: string): Promise<void> {
    if (!expression) return void results.push(shownPath(path, cwd))
    const content = await searchedText(path, deadline, mayMatch)
    if ('gap' in content) return passOver(content.gap, path)
    if (documentFormatOf(path) && scannedPagesIn(content.text).length) passOver('scanned pages of', path)
    results.push(...matchingLines(content.text, expression).map((line) => `${shownPath(path, cwd)}:${line}`))
  }

  // Documents are slow to read, so they come last, and cannot use up the time of the other files.
  const documents: string[] = []
  for (const path of lstatSync(root).isDirectory() ? filesUnder(root, new Set(hidden)) : [root]) {
    if (Date.now() > deadline) return ending('[Out of time. Search a smaller folder.]')
    if (!isWanted(path)) continue
    if (expression && documentFormatOf(path)) documents.push(path)
    else await look(path)
    if (results.length > MAX_RESULTS) return ending(MORE)
  }
  const bySize = documents.map((path) => ({ path, size: sizeOf(path) })).sort((a, b) => a.size - b.size)
  for (const { path } of bySize) {
    if (Date.now() > deadline) passOver('out of time', path)
    else await look(path)
    if (results.length > MAX_RESULTS) return ending(MORE)
  }
  return ending(results.length ? undefined : NOTHING)
}

function gapsNote(gaps: Map<Gap, string[]>): string {
  const lists = [...gaps].map(([gap, names]) => `${gap}: ${firstFew(names, MAX_NAMED_GAPS)}`)
  return lists.length ? `[Not searched. ${lists.join('; ')}]` : ''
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
    const entries = entriesIn(folder)
    const ignored = entries.some(({ name }) => name === '.gitignore')
      ? [...inherited, { folder, rules: ignore().add(ignoreRules(join(folder, '.gitignore'))) }]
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

function matchingLines(text: string, expression: RegExp): string[] {
  const found: string[] = []
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    const at = line.search(expression)
    if (at < 0) continue
    const start = line.length > MAX_LINE_CHARS ? Math.max(0, at - MAX_LINE_CHARS / 4) : 0
    // The column is where `read_file` can start in a long line.
    const place = start ? `${index + 1}:${start + 1}` : index + 1
    if (found.push(`${place}: ${line.slice(start, start + MAX_LINE_CHARS).toWellFormed()}`) > MAX_RESULTS) break
  }
  return found
}

function sizeOf(path: string): number {
  return lstatSync(path, { throwIfNoEntry: false })?.size ?? 0
}

function ignoreRules(path: string): string {
  return tryOr(() => (lstatSync(path).isFile() && decodeLossy(readFileSync(path))) || '', '')
}
