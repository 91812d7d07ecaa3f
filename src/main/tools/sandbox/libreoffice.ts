import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { isInside, realPathOf } from '../../base/paths.ts'
import { quoted } from '../../base/quoted.ts'
import type { Policy } from './policy.ts'

const SOCKETS = '/var/tmp'

/**
 * Skills for office files run LibreOffice. On Linux it starts only if it can make a socket in /tmp or /var/tmp,
 * and a profile under `~`, where those skills also put their macros. Both are made inside the sandbox alone.
 */
export function roomForLibreOffice(
  { allowsSockets, canRead, readable, packageCache }: Policy,
  userHome: string,
  env: NodeJS.ProcessEnv,
): { mounts: string[]; setup: string[] } {
  const profile = join(env.XDG_CONFIG_HOME || join(userHome, '.config'), 'libreoffice')
  const isInstalled = env.PATH?.split(delimiter).some((folder) => existsSync(join(folder, 'soffice')))
  const isFree = (path: string): boolean =>
    realPathOf(path) === path && !canRead(path) && !readable.some((other) => isInside(other, path))
  if (process.platform !== 'linux' || !allowsSockets || !isInstalled || ![SOCKETS, profile].every(isFree)) {
    return { mounts: [], setup: [] }
  }
  const kept = join(packageCache, 'libreoffice')
  return {
    mounts: ['--size', '1', '--tmpfs', SOCKETS, '--symlink', kept, profile],
    // The folder is filled at once. A socket takes no room, and a file that was moved there would be lost.
    setup: [`echo >${SOCKETS}/.full`, `[ -d ${quoted(kept)} ] || mkdir ${quoted(kept)}`],
  }
}
