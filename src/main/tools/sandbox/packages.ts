import { existsSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { writeFileSync } from 'atomically'
import { looksSecret } from '../looks-secret.ts'
import { realPathOf } from '../../base/paths.ts'

/** Sends package managers to a cache that they may write, and that outlives the chat. */
export function cacheVariables(packageCache: string): Record<string, string> {
  const folders = {
    XDG_CACHE_HOME: 'xdg',
    npm_config_cache: 'npm',
    pnpm_config_store_dir: 'pnpm',
    YARN_CACHE_FOLDER: 'yarn',
    YARN_GLOBAL_FOLDER: 'yarn-global',
    BUN_INSTALL_CACHE_DIR: 'bun',
    PIP_CACHE_DIR: 'pip',
    UV_CACHE_DIR: 'uv',
    CARGO_HOME: 'cargo',
    GOCACHE: 'go-build',
    GOMODCACHE: 'go-mod',
    GRADLE_USER_HOME: 'gradle',
  }
  return Object.fromEntries(Object.entries(folders).map(([name, folder]) => [name, join(packageCache, folder)]))
}

/** `~/.npmrc` is hidden for its tokens, but it also says which registry to use. Gives a copy without them. */
export function copyNpmSettings(userHome: string, folder: string): { npm_config_userconfig?: string } {
  const [original, copy] = [join(userHome, '.npmrc'), join(folder, 'npmrc')]
  // A command could have made it a link to a file that it may not see.
  if (!existsSync(original) || !statSync(original).isFile() || !realPathOf(original).endsWith('npmrc')) return {}
  const lines = readFileSync(original, 'utf8').split(/\r?\n/)
  const settings = lines.filter((line) => !/^\s*[#;]/.test(line) && !looksSecret(nameIn(line), line))
  writeFileSync(copy, settings.join('\n'), { fsync: false })
  return { npm_config_userconfig: copy }
}

/** Of `//host/:_authToken=...`, it is `_authToken`. */
function nameIn(line: string): string {
  return line.split('=')[0]?.split(':').pop()?.trim() ?? ''
}
