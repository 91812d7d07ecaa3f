import { existsSync } from 'node:fs'
import { isAbsolute, join, resolve } from 'node:path'
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime'
import { packageRoot } from '../../core/entries.ts'
import { expandHome, isInside, realPathOf } from '../paths.ts'
import {
  canBeSkill,
  credentialPaths,
  isCredential,
  isInPrenticeHome,
  locate,
  type Places,
  STARTUP_FILES,
} from '../permissions/places.ts'
import { autorunPathsIn } from './projects.ts'

export interface Grounds {
  places: Places
  /** Holds the temporary folders of all chats. */
  tempRoot: string
  temp: string
  packageCache: string
  readable: string[]
  /** What the owner approved for a code skill. */
  paths: string[]
  /** The user's PATH. */
  programFolders: string[]
}

export function policyOf({
  places,
  tempRoot,
  temp,
  packageCache,
  readable,
  paths,
  programFolders,
}: Grounds): SandboxRuntimeConfig {
  const { cwd, scratch, home, userHome } = places
  const declared = declaredPaths(paths, places)
  const isCwdOpen = !isInPrenticeHome(cwd, places) && !isCredential(cwd, userHome)
  const own = [scratch, temp, packageCache]
  const writable = [...(isCwdOpen ? [cwd] : []), ...own, ...declared]
  const hidden = [home, locate('~/.prentice', places), tempRoot, ...credentialPaths(userHome)].filter(
    (path) => existsSync(path) && !declared.includes(path),
  )
  const isHidden = (path: string): boolean => hidden.some((folder) => isInside(path, folder) && path !== folder)
  const skills = [
    ...places.activeSkills,
    ...readable.map((path) => locate(path, places)).filter((path) => canBeSkill(path, places)),
  ].filter(isHidden)
  const allowRead = [...own, ...declared.filter(isHidden), ...skills]

  const readOnlySkills = skills.filter((path) => !isInside(path, scratch))
  const denyWrite = [
    ...guardedPaths(places, writable, programFolders).filter((path) => !hidden.includes(path)),
    ...readOnlySkills,
  ]

  return {
    // Every connection is put to the core, which holds the rules.
    network: { allowedDomains: [], deniedDomains: [] },
    filesystem: {
      denyRead: hidden.map(literally),
      allowRead: allowRead.map(literally),
      allowWrite: writable.map(literally),
      denyWrite: denyWrite.map(literally),
    },
  }
}

/** The library would also read a name such as `[draft] *` as a pattern. */
function literally(path: string): { path: string; literal: true } {
  return { path, literal: true }
}

/** The owner approved each path as it is written, so a link that a command could have made is not followed. */
function declaredPaths(paths: string[], places: Places): string[] {
  const { cwd, userHome } = places
  const written = paths.map((path) => resolve(cwd, expandHome(path, userHome)))
  return written.flatMap((path) => {
    const real = realPathOf(path)
    const isBelowWritable = [cwd, ...written].some((folder) => folder !== path && isInside(path, folder))
    const isRedirected = real !== path && (isBelowWritable || isCredential(real, userHome))
    return isRedirected || isInPrenticeHome(real, places) ? [] : [real]
  })
}

/** What must stay as it is although it may lie in a writable folder. */
function guardedPaths({ cwd, userHome }: Places, writable: string[], programFolders: string[]): string[] {
  const holdsWork = (path: string): boolean => writable.some((folder) => isInside(folder, path))
  const inHome = (name: string): string => join(userHome, name)
  const isHomeWritable = writable.some((folder) => isInside(userHome, folder))
  const openByDefault = ['/tmp/claude', inHome('.npm/_logs'), inHome('.claude/debug')]
  // A project's own, such as `.venv/bin`, must stay writable.
  const programs = isHomeWritable ? programFolders.filter((path) => isAbsolute(path) && isInside(path, userHome)) : []
  const existing = [packageRoot, ...openByDefault, ...programs].filter((path) => existsSync(path))
  const startup = [...STARTUP_FILES, '.ssh'].map(inHome).filter((path) => isHomeWritable || existsSync(path))
  return [...autorunPathsIn(cwd), ...existing, ...startup].filter((path) => !holdsWork(path))
}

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
