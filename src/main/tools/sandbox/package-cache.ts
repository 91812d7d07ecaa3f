import { execFile } from 'node:child_process'
import { lstat, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'

const UNUSED_CACHE_MS = 30 * 24 * 60 * 60 * 1000

/**
 * Sends package managers to a cache that they may write, and that outlives the chat. Each working folder has its own,
 * since a cache holds code and settings that later builds run.
 */
export function cacheVariables(packageCache: string): Record<string, string> {
  const folders = {
    XDG_CACHE_HOME: 'xdg',
    npm_config_cache: 'npm',
    pnpm_config_store_dir: 'pnpm',
    YARN_CACHE_FOLDER: 'yarn',
    YARN_GLOBAL_FOLDER: 'yarn-global',
    BUN_INSTALL_CACHE_DIR: 'bun',
    DENO_DIR: 'deno',
    PIP_CACHE_DIR: 'pip',
    UV_CACHE_DIR: 'uv',
    CARGO_HOME: 'cargo',
    GOPATH: 'go',
    GOCACHE: 'go-build',
    GOMODCACHE: 'go-mod',
    GRADLE_USER_HOME: 'gradle',
  }
  return Object.fromEntries(Object.entries(folders).map(([name, folder]) => [name, join(packageCache, folder)]))
}

export async function removeUnusedCaches(folder: string): Promise<void> {
  for (const cache of (await readdir(folder)).map((name) => join(folder, name))) {
    const stats = await lstat(cache)
    if (stats.mtimeMs > Date.now() - UNUSED_CACHE_MS) continue
    // Go makes its modules read-only.
    if (stats.isDirectory()) await promisify(execFile)('/bin/chmod', ['-R', 'u+w', cache])
    await rm(cache, { recursive: true, force: true })
  }
}
