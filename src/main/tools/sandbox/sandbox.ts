import { hash } from 'node:crypto'
import { mkdirSync, mkdtempSync, utimesSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import type { SandboxStatus } from '../../../shared/contract/tools.ts'
import { lazy } from '../../base/lazy.ts'
import { isInside, ownFolder, realPathOf } from '../../base/paths.ts'
import type { ToolContext } from '../../base/tool.ts'
import { pathsReadableByRule } from '../permissions/file-access.ts'
import { placesOf } from '../permissions/places.ts'
import type { SandboxNeeds } from '../service.ts'
import { scrubbed } from '../shell/environment.ts'
import { type Exit, type ProcessRun, runProcess } from '../shell/run-process.ts'
import type { Toolbox } from '../toolbox.ts'
import { explain, type Finished, pathsNamedIn } from './explain.ts'
import { startGitTrace, withStrictGit } from './git-trace.ts'
import { guardedIn, keepUnchanged } from './guarded.ts'
import { createHosts } from './hosts.ts'
import { createNetworkJudge } from './network.ts'
import { cacheVariables, removeUnusedCaches } from './package-cache.ts'
import { policyOf } from './policy.ts'
import { type Probe, probeSandbox } from './probe.ts'
import { quoted } from './quoted.ts'
import { ownRuntimePaths } from './toolchains.ts'
import { prepareUserSettings } from './user-settings.ts'

export interface Job extends Omit<ProcessRun, 'cwd' | 'signal' | 'isWaitingForUser'> {
  /** A code skill's folders. */
  readable?: string[]
  /** Real paths that the user has just allowed this command to read. */
  approved?: string[]
  needs?: SandboxNeeds
  /** Reached unasked, besides those in `needs`. */
  openHosts?: string[]
}

export interface Outcome extends Exit {
  /** For the model: what the sandbox refused. */
  notes: string[]
  /** More notes, for limits that show only in what was printed. */
  explain?(finished: Omit<Finished, 'env'>): string[]
}

export interface Sandbox {
  status(options?: { recheck?: boolean }): Promise<SandboxStatus>
  run(job: Job, context: ToolContext): Promise<Outcome>
}

export function createSandbox(toolbox: Toolbox, environment: () => Promise<NodeJS.ProcessEnv>): Sandbox {
  const { deps, permissions } = toolbox
  const tempRoot = lazy(() => {
    const root = realPathOf(mkdtempSync(join(tmpdir(), 'prentice-')))
    deps.onClose(async () => {
      await hosts.release()
      await rm(root, { recursive: true, force: true })
    })
    return root
  })
  const hosts = createHosts(async () => {
    const env = scrubbed(deps, await environment(), 'provider-keys')
    return { cwd: madeFolder(tempRoot(), 'host'), env: { ...env, HOME: deps.userHome, PATH: systemFirst(env.PATH) } }
  })
  let probed: Promise<Probe> | undefined
  let tidied: Promise<void> | undefined

  function probe(recheck = false): Promise<Probe> {
    const attempt = async (): Promise<Probe> => probeSandbox(hosts, systemFirst((await environment()).PATH))
    // The library gives a program one second to answer, so a failure on a busy machine is tried once more.
    if (recheck || !probed) probed = attempt().then((first) => (first.status.available ? first : attempt()))
    return probed
  }

  function packageCacheOf(cwd: string): string {
    const caches = madeFolder(deps.home.cache, 'packages')
    const cache = madeFolder(caches, shortHash(cwd))
    utimesSync(cache, new Date(), new Date())
    tidied ??= removeUnusedCaches(caches).catch((error: unknown) => deps.log.error('Removing old caches failed', error))
    return cache
  }

  return {
    status: async ({ recheck } = {}) => (await probe(recheck)).status,
    async run({ readable = [], approved = [], needs, openHosts = [], ...job }, context) {
      const [{ canAllowSockets }, byRule] = await Promise.all([probe(), pathsReadableByRule(toolbox, context)])
      const places = placesOf(deps, context)
      const temp = madeFolder(tempRoot(), shortHash(context.chatId))
      const settings = madeFolder(tempRoot(), 'settings')
      madeFolder(places.scratch)
      const userSettings = prepareUserSettings(places.userHome, job.env, settings)
      const guarded = guardedIn(places)
      const policy = policyOf({
        places,
        env: job.env,
        guarded,
        tempRoot: tempRoot(),
        temp,
        packageCache: packageCacheOf(places.cwd),
        settings,
        support: [...userSettings.readable, ...(needs ? ownRuntimePaths(places.userHome) : [])],
        skills: [...context.activeSkills.flatMap(({ folder }) => folder ?? []), ...readable],
        approved: [...byRule, ...approved],
        named: [context.cwd, ...pathsNamedIn(job.argv.at(-1) ?? '')],
        declared: needs?.paths ?? [],
        canAllowSockets,
      })
      const mounts = [...policy.mounts, '--bind', madeFolder(`${temp}-shm`), '/dev/shm']
      const network = createNetworkJudge(permissions, [...openHosts, ...(needs?.hosts ?? [])], context)
      const path = systemFirst(job.env.PATH)
      const putBack = keepUnchanged(guarded.restored)
      const gitTrace = await startGitTrace(temp, guarded.repositories, path)

      // Cargo finds the user's settings by itself only from a folder below `~`.
      const cargoSettings = isInside(places.cwd, places.userHome) ? undefined : userSettings.cargo
      const { script, words } = scriptOf(job.argv, cargoSettings, {
        ...cacheVariables(policy.packageCache),
        ...userSettings.variables,
        ...gitTrace.variables,
        PATH: withStrictGit(job.env.PATH ?? systemFirst(), settings),
        TMPDIR: temp,
        // The sandbox's refusals are recognised by their English wording.
        LANGUAGE: 'en',
        // The cache and the working folder are separate mounts, between which uv cannot link.
        UV_LINK_MODE: 'copy',
        NODE_USE_ENV_PROXY: '1',
        // `localhost` stays inside the sandbox, while 127.0.0.1 goes to the proxy and so to this computer.
        NO_PROXY: 'localhost',
        no_proxy: 'localhost',
      })

      const notes: string[] = []
      let isIncomplete = false
      const exit = await hosts
        .use(network.mayConnect, async (wrap) =>
          runProcess({
            ...job,
            argv: ['/bin/sh', '-c', `exec ${await wrap(script, policy.config)}`],
            env: { ...job.env, ...words, PRENTICE_MOUNTS: mounts.map(quoted).join(' '), PATH: path },
            cwd: places.cwd,
            signal: context.signal,
            isWaitingForUser: network.isWaitingForUser,
          }),
        )
        .finally(async () => {
          const restored = putBack()
          const git = await gitTrace.finish()
          notes.push(...restored, ...git.notes)
          isIncomplete = restored.length > 0 || git.isIncomplete
        })
      return {
        ...exit,
        exitCode: isIncomplete && exit.exitCode === 0 ? 1 : exit.exitCode,
        notes: [...notes, ...(await network.refusals())],
        explain: (finished) => explain({ ...finished, env: job.env }, places, policy),
      }
    },
  }
}

/** What runs inside. It sets the variables there because the library sets some of them too; none is a secret. */
function scriptOf(
  argv: string[],
  cargoSettings: string | undefined,
  variables: Record<string, string>,
): { script: string; words: Record<string, string> } {
  // Nested quoting would multiply a command's length, so its words travel in variables.
  const words = Object.fromEntries(argv.map((word, index) => [`PRENTICE_ARG${index}`, word]))
  const names = Object.keys(words)
  const exports = Object.entries(variables).map(([name, value]) => `${name}=${quoted(value)}`)
  const link = '"$CARGO_HOME/config.toml"'
  const lines = [
    `export ${exports.join(' ')}`,
    cargoSettings && `[ -e ${link} ] || { mkdir -p "$CARGO_HOME" && ln -sf ${quoted(cargoSettings)} ${link}; }`,
    `set -- ${names.map((name) => `"$${name}"`).join(' ')}`,
    `unset ${names.join(' ')}`,
    '"$@"',
  ]
  return { script: lines.filter(Boolean).join('; '), words }
}

/** The sandbox's own programs start outside it, so they must not come from a folder that a command can write. */
function systemFirst(path?: string): string {
  return ['/usr/bin', '/bin', path].filter(Boolean).join(delimiter)
}

function shortHash(text: string): string {
  return hash('sha256', text).slice(0, 16)
}

function madeFolder(...segments: string[]): string {
  const folder = join(...segments)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  return ownFolder(folder)
}
