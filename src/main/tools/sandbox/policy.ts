import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path'
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime'
import { packageRoot } from '../../base/entries.ts'
import { expandHome, isInside, realPathOf } from '../../base/paths.ts'
import {
  isCredential,
  isInPrenticeHome,
  locate,
  type Places,
  realSkillFolders,
  SHELL_PROFILES,
  STARTUP_FILES,
} from '../permissions/places.ts'
import type { Guarded } from './guarded.ts'
import { linksTo, listeningSockets } from './linux.ts'
import { SYSTEM_FOLDERS, SYSTEM_SECRETS, toolchainPaths } from './toolchains.ts'

/** The library opens this folder, where another agent keeps its temporary files, to every command. */
const LIBRARY_TEMP = '/tmp/claude'

/** The library's own programs, through which a command starts. */
const LIBRARY_PROGRAMS = join(
  createRequire(import.meta.filename).resolve('@anthropic-ai/sandbox-runtime/package.json'),
  '../vendor',
)

/** The library itself refuses names that lead to this computer or to a link-local address. */
const PRIVATE_RANGES = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', 'fc00::/7']

export interface PolicyInput {
  places: Places
  /** The command's environment, which says where the user's toolchains are. */
  env: NodeJS.ProcessEnv
  guarded: Guarded
  /** Holds the temporary folders of all chats. */
  tempRoot: string
  temp: string
  packageCache: string
  /** Holds the copies of the user's settings. */
  settings: string
  /** Settings files and programs that every command may read, like the toolchains. */
  support: string[]
  /** The folders of skills, by the paths that the model knows. */
  skills: string[]
  /** Real paths that the owner allowed to be read. */
  approved: string[]
  /** Paths as the command spells them, perhaps through links. Naming one opens nothing. */
  named: string[]
  /** What the owner approved for a code skill to read and write. */
  declared: string[]
  /** Whether this system can allow Unix sockets without weakening the rest. */
  canAllowSockets: boolean
}

export interface Policy {
  config: SandboxRuntimeConfig
  /** More arguments for bubblewrap. */
  mounts: string[]
  /** Where package managers can write. */
  packageCache: string
  readable: string[]
  canRead(realPath: string): boolean
  allowsSockets: boolean
}

/** Everything is hidden and read-only, but for what is listed here. Of two entries, the deeper one decides. */
export function policyOf(input: PolicyInput, platform: NodeJS.Platform = process.platform): Policy {
  const { places, tempRoot, temp, packageCache, settings, approved, guarded } = input
  const { cwd, scratch, home, userHome, repository } = places
  const isMac = platform === 'darwin'
  const declared = declaredPaths(input.declared, places)
  const isCwdOpen = !isInPrenticeHome(cwd, places) && !isCredential(cwd, places.credentials)
  const gitFolders = (repository ? [repository.commonDir] : []).filter(
    (folder) => !isInside(folder, cwd) && !guarded.readOnly.includes(folder),
  )
  const work = isCwdOpen ? [cwd, ...gitFolders] : []
  const writable = [...work, scratch, temp, packageCache, ...declared]

  const skills = realSkillFolders(input.skills, places)
  const secrets = secretPaths(places, tempRoot).filter((path) => ![...declared, ...approved].includes(path))
  // A path in a writable folder is readable as it is, and a command could have made it a link to anything.
  const support = [...toolchainPaths(input.env, userHome), ...input.support].filter((path) => {
    if (!existsSync(path) || isInAny(path, writable)) return false
    const real = realPathOf(path)
    return !isInside(userHome, real) && !isInAny(real, secrets)
  })
  const granted = [...writable, ...(repository ? [repository.root] : []), ...guarded.readable, ...skills, ...approved]
  const system = isMac ? [join(realPathOf(tmpdir()), 'xcrun_db')] : SYSTEM_FOLDERS.filter(existsSync)
  const readable = [
    ...new Set([...granted, settings, LIBRARY_PROGRAMS, ...[...system, ...support].map((path) => realPathOf(path))]),
  ]

  const everything = isMac ? ['/Users', '/Volumes', '/private/tmp', realPathOf(tmpdir()), userHome] : ['/', userHome]
  const hidden = [...new Set([...everything.filter((path) => !isInAny(path, granted)), ...secrets])]
  const depthIn = (path: string, folders: string[]): number =>
    Math.max(0, ...folders.filter((folder) => isInside(path, folder)).map(({ length }) => length))
  const canRead = (path: string): boolean => depthIn(path, readable) >= depthIn(path, hidden)

  // Linux cannot tell sockets apart by path. A command reaches any that it sees, so the usual places must be hidden.
  const allowsSockets = isMac || (input.canAllowSockets && ![userHome, '/run', '/tmp'].some(canRead))
  const isOthers = (socket: string): boolean => canRead(socket) && !isInside(socket, temp)
  const sockets = allowsSockets && !isMac ? listeningSockets().filter(isOthers) : []

  // On macOS, hiding a path does not stop writes to it, and a ban on writing can have no exception below it.
  const sealed = secrets.filter((path) => isMac && path !== tempRoot && isInAny(path, writable))
  const denyWrite = [
    ...sealed,
    ...[...guarded.readOnly, ...startupPaths(input, writable)].filter(
      (path) => !secrets.includes(path) && !writable.some((folder) => isInside(folder, path)),
    ),
    ...skills.filter((path) => isInAny(path, secrets) && !isInside(path, scratch)),
  ]
  // On Linux the library mounts a readable folder over a writable one below it, unless that is also listed as hidden.
  const readOnly = readable.filter((path) => !writable.includes(path))
  const remounted = isMac ? [] : writable.filter((path) => isInAny(path, readOnly))
  const isMounted = (path: string): boolean => canRead(path) || dirname(path) === '/'
  const spellings = [...support, ...input.skills, ...input.named].map((path) =>
    resolve(cwd, expandHome(path, userHome)),
  )
  const links = isMac ? [] : linksTo(spellings, canRead).filter(({ path }) => !isMounted(path))
  const coversLibraryTemp = existsSync(LIBRARY_TEMP) && !readable.some((path) => isInside(path, LIBRARY_TEMP))

  return {
    config: {
      filesystem: {
        denyRead: [...hidden, ...sockets, ...remounted].map(literally),
        allowRead: readable.filter((path) => !sockets.includes(path)).map(literally),
        allowWrite: writable.map(literally),
        denyWrite: [...new Set(denyWrite)].map(literally),
      },
      // Every connection is put to the core, which holds the rules.
      network: {
        allowedDomains: [],
        deniedDomains: [],
        deniedResolvedAddresses: PRIVATE_RANGES,
        allowAllUnixSockets: allowsSockets && !isMac,
        allowUnixSockets: [temp],
      },
      // Programs written in Go, such as gh, check certificates through macOS's trustd.
      enableWeakerNetworkIsolation: isMac,
    },
    mounts: [
      ...(coversLibraryTemp ? ['--tmpfs', LIBRARY_TEMP] : []),
      ...links.flatMap(({ path, target }) => ['--symlink', target, path]),
    ],
    packageCache: sealed.includes(home) ? join(temp, 'packages') : packageCache,
    readable,
    canRead,
    allowsSockets,
  }
}

function isInAny(path: string, folders: string[]): boolean {
  return folders.some((folder) => isInside(path, folder))
}

/** The library would also read a name such as `[draft] *` as a pattern. */
function literally(path: string): { path: string; literal: true } {
  return { path, literal: true }
}

/** What stays hidden even inside a folder that may be read, such as `~`. */
function secretPaths(places: Places, tempRoot: string): string[] {
  const { cwd, home, userHome } = places
  // In a repository of dotfiles, the profiles are the work.
  const isWork = (path: string): boolean => !isInside(userHome, cwd) && (isInside(path, cwd) || isInside(cwd, path))
  const profiles = SHELL_PROFILES.map((name) => realPathOf(join(userHome, name))).filter((path) => !isWork(path))
  const ofSystem = process.getuid?.() === 0 ? SYSTEM_SECRETS : []
  const ofPrentice = [home, locate('~/.prentice', places), tempRoot]
  return [...ofPrentice, ...places.credentials, ...profiles, ...ofSystem].filter(existsSync)
}

/** The owner approved each path as it is written, so a link that a command could have made is not followed. */
function declaredPaths(paths: string[], places: Places): string[] {
  const { cwd, userHome } = places
  const written = paths.map((path) => resolve(cwd, expandHome(path, userHome)))
  return written.flatMap((path) => {
    const real = realPathOf(path)
    const isBelowWritable = [cwd, ...written].some((folder) => folder !== path && isInside(path, folder))
    const isRedirected = real !== path && (isBelowWritable || isCredential(real, places.credentials))
    return isRedirected || isInPrenticeHome(real, places) ? [] : [real]
  })
}

/** Programs and start-up files that must stay as they are although they may lie in a writable folder. */
function startupPaths({ places: { userHome }, env }: PolicyInput, writable: string[]): string[] {
  const inHome = (name: string): string => join(userHome, name)
  const isHomeWritable = isInAny(userHome, writable)
  const openByDefault = [LIBRARY_TEMP, inHome('.npm/_logs'), inHome('.claude/debug')]
  // A project's own, such as `.venv/bin`, must stay writable.
  const programFolders = isHomeWritable ? (env.PATH?.split(delimiter) ?? []) : []
  const programs = programFolders.filter((path) => isAbsolute(path) && isInside(path, userHome))
  const startup = [...STARTUP_FILES, '.ssh'].map(inHome).filter((path) => isHomeWritable || existsSync(path))
  return [...[packageRoot, ...openByDefault, ...programs].filter(existsSync), ...startup]
}
