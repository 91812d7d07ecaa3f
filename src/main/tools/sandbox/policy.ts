import { existsSync } from 'node:fs'
import { isAbsolute, join, resolve } from 'node:path'
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime'
import { packageRoot } from '../../base/entries.ts'
import { expandHome, isInside, realPathOf } from '../../base/paths.ts'
import {
  canBeSkill,
  credentialPaths,
  isCredential,
  isInPrenticeHome,
  locate,
  type Places,
  SHELL_PROFILES,
  STARTUP_FILES,
} from '../permissions/places.ts'
import { autorunPathsIn } from './projects.ts'

export interface Grounds {
  places: Places
  /** Holds the temporary folders of all chats. */
  tempRoot: string
  temp: string
  packageCache: string
  /** Holds settings that Prentice prepares for commands to read. */
  settings: string
  readable: string[]
  /** What the owner approved for a code skill. */
  paths: string[]
  /** The user's PATH. */
  programFolders: string[]
}

export interface Policy {
  config: SandboxRuntimeConfig
  /** Where package managers can write. */
  packageCache: string
}

export function policyOf(grounds: Grounds, platform: NodeJS.Platform = process.platform): Policy {
  const { places, tempRoot, temp, packageCache, settings, readable, paths, programFolders } = grounds
  const { cwd, scratch, home, userHome } = places
  const declared = declaredPaths(paths, places)
  const isCwdOpen = !isInPrenticeHome(cwd, places) && !isCredential(cwd, userHome)
  const own = [scratch, temp, packageCache]
  const writable = [...(isCwdOpen ? [cwd] : []), ...own, ...declared]
  // In a repository of dotfiles, the profiles are the work.
  const isWork = (path: string): boolean => !isInside(userHome, cwd) && (isInside(path, cwd) || isInside(cwd, path))
  const profiles = SHELL_PROFILES.map((name) => join(userHome, name))
    .filter((path) => existsSync(path))
    .map((path) => realPathOf(path))
    .filter((path) => !isWork(path))
  const hidden = [home, locate('~/.prentice', places), tempRoot, ...credentialPaths(userHome), ...profiles].filter(
    (path) => existsSync(path) && !declared.includes(path),
  )
  const isHidden = (path: string): boolean => hidden.some((folder) => isInside(path, folder) && path !== folder)
  const skills = [
    ...places.activeSkills,
    ...readable.map((path) => locate(path, places)).filter((path) => canBeSkill(path, places)),
  ].filter(isHidden)
  const allowRead = [...own, settings, ...declared.filter(isHidden), ...skills]

  // On macOS, hiding a path does not stop writes to it, and a ban on writing can have no exception below it.
  const sealed = hidden.filter(
    (path) => platform === 'darwin' && path !== tempRoot && writable.some((folder) => isInside(path, folder)),
  )
  const denyWrite = [
    ...sealed,
    ...guardedPaths(places, writable, programFolders).filter((path) => !hidden.includes(path)),
    ...skills.filter((path) => !isInside(path, scratch)),
  ]

  const filesystem = {
    denyRead: hidden.map(literally),
    allowRead: allowRead.map(literally),
    allowWrite: writable.map(literally),
    denyWrite: denyWrite.map(literally),
  }
  return {
    // Every connection is put to the core, which holds the rules.
    config: { filesystem, network: { allowedDomains: [], deniedDomains: [] } },
    packageCache: sealed.includes(home) ? join(temp, 'packages') : packageCache,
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
