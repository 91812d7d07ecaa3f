import { readlinkSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep, win32 } from 'node:path'
import { codeOf, tryOr } from '../../shared/errors.ts'

export const MAX_LINKS = 40

export function expandHome(path: string, userHome: string): string {
  return /^~($|[/\\])/.test(path) ? join(userHome, path.slice(1)) : path
}

/** The reverse of `expandHome`, for a path below the user's home. It is shorter, and holds on their other computers too. */
export function contractHome(path: string, userHome: string): string {
  return path !== userHome && isInside(path, userHome) ? `~/${shownPath(path, userHome)}` : path
}

/** Where a path leads once links are followed, even if nothing is there yet. */
export function realPathOf(path: string, links = 0): string {
  try {
    return realpathSync.native(path)
  } catch (error) {
    const isMissing = ['ENOENT', 'ENOTDIR', 'EACCES'].includes(codeOf(error) ?? '')
    if (!isMissing || links > MAX_LINKS || dirname(path) === path) throw error
  }
  const parent = realPathOf(dirname(path), links)
  const place = join(parent, basename(path))
  const target = linkTargetOf(place)
  return target === undefined ? place : realPathOf(resolve(parent, target), links + 1)
}

export function linkTargetOf(path: string): string | undefined {
  return tryOr(() => readlinkSync(path), undefined)
}

/** Whether `path` is `folder` or lies in it. Both must be real paths. */
export function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path)
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way)
}

/** Like `isInside`, for paths that are already normal, and many times faster. */
export function isAtOrUnder(path: string, folder: string): boolean {
  return (
    path.startsWith(folder) && (path.length === folder.length || path[folder.length] === sep || folder.endsWith(sep))
  )
}

/** Whether a full Windows path names a share or a device on which none of the known folders lies. */
export function isOnOtherShare(path: string, known: string[]): boolean {
  const rootOf = (one: string): string => win32.parse(win32.join(one, '/')).root.toLowerCase()
  return rootOf(path).startsWith('\\\\') && !known.some((folder) => rootOf(folder) === rootOf(path))
}

/** The real path of a folder that Prentice makes for commands to write in. One of them may have left a link there. */
export function ownFolder(path: string): string {
  const real = realPathOf(path)
  if (linkTargetOf(path) !== undefined) throw new Error(`${path} has been replaced by a link. The user must remove it.`)
  return real
}

/** Relative within the working folder, and in full elsewhere. */
export function shownPath(path: string, cwd: string): string {
  return isInside(path, cwd) ? relative(cwd, path).replaceAll(sep, '/') || '.' : path
}
