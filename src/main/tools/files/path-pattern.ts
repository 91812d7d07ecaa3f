import { relative, sep } from 'node:path'
import picomatch from 'picomatch'
import { isInside } from '../../base/paths.ts'
import type { Target } from '../permissions/file-access.ts'
import { locate } from '../permissions/places.ts'

/** As in Claude Code: `//` starts at the disk's root and `/` at the working folder, and a bare name fits at any depth. */
export function fitsPattern(pattern: string, { path, places }: Target): boolean {
  const anchored = pattern.includes('/') ? pattern.replace(/^\//, '') : `**/${pattern}`
  const { base, glob } = picomatch.scan(anchored, { nonegate: true })
  const folder = locate(base, places)
  if (!isInside(path, folder)) return false
  return (
    !glob ||
    glob === '**' ||
    picomatch.isMatch(relative(folder, path).replaceAll(sep, '/'), [glob, `${glob}/**`], { dot: true, nonegate: true })
  )
}
