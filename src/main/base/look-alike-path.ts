import { lstatSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { tryOr } from '../../shared/errors.ts'
import { foldLookAlikes } from '../text/look-alikes.ts'
import { namesIn } from './folders.ts'

/**
 * Replaces each name in an absolute path that does not exist with the one entry of its folder that looks the same,
 * if there is just one. macOS, for one, puts U+202F in a screenshot's name, where a model types a space.
 */
export function resolveLookAlikes(path: string): string {
  if (dirname(path) === path || tryOr(() => lstatSync(path), false)) return path
  const folder = resolveLookAlikes(dirname(path))
  const name = basename(path)
  const folded = foldLookAlikes(name)
  const [match, ...others] = namesIn(folder).filter((entry) => foldLookAlikes(entry) === folded)
  return join(folder, match && !others.length ? match : name)
}
