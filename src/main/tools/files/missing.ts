import { existsSync, readdirSync } from 'node:fs'
import { basename, dirname, join, parse } from 'node:path'
import { isInside, shownPath } from '../../base/paths.ts'

const MAX_SUGGESTIONS = 3

/** Says that a file is not there, and names its likely neighbours where the model may see them. */
export function missingFile(path: string, cwd: string): Error {
  const folder = dirname(path)
  const stem = parse(basename(path)).name.toLowerCase()
  const neighbours = isInside(folder, cwd) && existsSync(`${folder}/`) ? readdirSync(folder) : []
  const similar = neighbours.filter((name) => name.toLowerCase().includes(stem)).slice(0, MAX_SUGGESTIONS)
  const advice = similar.length
    ? `Did you mean ${similar.map((name) => shownPath(join(folder, name), cwd)).join(' or ')}?`
    : 'Look for it with search_files.'
  return new Error(`${shownPath(path, cwd)} does not exist. ${advice}`)
}
