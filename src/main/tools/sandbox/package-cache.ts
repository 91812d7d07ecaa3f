import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { lstat, readdir, readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { INSTALLS } from './installs.ts'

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

/** The file that names the cache's working folder. It lies beside the cache, out of a command's reach. */
export function folderRecordOf(cache: string): string {
  return `${cache}.folder`
}

/** What was installed stays for as long as its working folder is there. */
export async function removeUnusedCaches(folder: string): Promise<void> {
  const caches = (await readdir(folder)).filter((name) => !name.includes('.'))
  for (const cache of caches.map((name) => join(folder, name))) {
    const stats = await lstat(cache)
    if (stats.mtimeMs > Date.now() - UNUSED_CACHE_MS) continue
    // Go makes its modules read-only.
    if (stats.isDirectory()) await promisify(execFile)('/bin/chmod', ['-R', 'u+w', cache])
    const workingFolder = await readFile(folderRecordOf(cache), 'utf8').catch(() => '')
    const names = stats.isDirectory() && existsSync(workingFolder) ? await readdir(cache) : []
    const unwanted = names.includes(INSTALLS)
      ? names.filter((name) => name !== INSTALLS).map((name) => join(cache, name))
      : [cache, folderRecordOf(cache)]
    for (const path of unwanted) await rm(path, { recursive: true, force: true })
  }
}
