import { existsSync } from 'node:fs'
import { basename, dirname, join, parse } from 'node:path'
import { namesIn } from '../../base/folders.ts'
import { isInside, shownPath } from '../../base/paths.ts'
import { foldLookAlikes, nearest, spellOut } from '../../text/look-alikes.ts'

const MAX_SUGGESTIONS = 3

/** Says that a file is not there, and names the nearest ones where the model may see them. */
export function missingFile(path: string, cwd: string): Error {
  let missing = path
  while (isInside(dirname(missing), cwd) && missing !== cwd && !existsSync(dirname(missing))) missing = dirname(missing)
  const folder = dirname(missing)
  const neighbours = isInside(folder, cwd) ? namesIn(folder) : []
  const stem = parse(missing).name.toLowerCase()
  const containing = neighbours.filter((name) => name.toLowerCase().includes(stem))
  const similar = [...new Set([...nearest(basename(missing), neighbours), ...containing])]
    .slice(0, MAX_SUGGESTIONS)
    .map((name) => shownPath(join(folder, name), cwd))
    .map((name) => (foldLookAlikes(name) === name ? name : spellOut(name)))
  const advice = similar.length ? `Did you mean ${similar.join(' or ')}?` : 'Look for it with search_files.'
  return new Error(`${shownPath(path, cwd)} does not exist. ${advice}`)
}
