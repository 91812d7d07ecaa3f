import { lstatSync, readdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { foldLookAlikes } from '../text/look-alikes.ts'

/**
 * Replaces each name in an absolute path that does not exist with the one entry of its folder that looks the same,
 * if there is just one. macOS, for one, puts U+202F in a screenshot's name, where a model types a space.
 */
export function resolveLookAlikes(path: string): string {
  if (dirname(path) === path || exists(path)) return path
  const folder = resolveLookAlikes(dirname(path))
  const name = basename(path)
  const folded = foldLookAlikes(name)
  const [match, ...others] = namesIn(folder).filter((entry) => foldLookAlikes(entry) === folded)
  return join(folder, match && !others.length ? match : name)
}

function exists(path: string): boolean {
  try {
    return Boolean(lstatSync(path))
  } catch {
    return false
  }
}

/** None if the folder cannot be listed. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
  } catch {
    return []
  }
}
