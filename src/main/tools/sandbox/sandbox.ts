import { hash, randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, mkdtempSync, utimesSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import type { SandboxStatus } from '../../../shared/contract/tools.ts'
import { lazy } from '../../base/lazy.ts'
import { isInside, ownFolder, realPathOf } from '../../base/paths.ts'
import { quoted } from '../../base/quoted.ts'
import type { ToolContext } from '../../base/tool.ts'
import { pathsReadableByRule } from '../permissions/file-access.ts'
import type { Permissions } from '../permissions/permissions.ts'
import { placesOf } from '../permissions/places.ts'
import type { SandboxNeeds } from '../service.ts'
import { scrubbed } from '../shell/environment.ts'
import { type Exit, type ProcessRun, runProcess } from '../shell/run-process.ts'
import type { Toolbox } from '../toolbox.ts'
import { explain, type Finished, pathsNamedIn } from './explain.ts'
import { startGitTrace, withStrictGit } from './git-trace.ts'
import { guardedIn, guardedFromJob, keepUnchanged } from './guarded.ts'
import { createHosts } from './hosts.ts'
import { installsIn } from './installs.ts'
import { roomForLibreOffice } from './libreoffice.ts'
import { createNetworkJudge, type JudgeOptions } from './network.ts'
import { cacheVariables, folderRecordOf, removeUnusedCaches } from './package-cache.ts'
import { policyOf } from './policy.ts'
import { type Probe, probeSandbox } from './probe.ts'
import { watchReplacement } from './replaced-files.ts'
import { linkCargoSettings, markChildren, SANDBOX_VARIABLES, scriptOf, WAIT_FOR_CHILDREN } from './script.ts'
import { createServers, type ServersListener } from './servers.ts'
import { ownRuntimePaths } from './toolchains.ts'
import { prepareUserSettings } from './user-settings.ts'

export interface SandboxRun extends Omit<ProcessRun, 'cwd' | 'signal' | 'isWaitingForUser' | 'isJob'> {
  /** A code skill's folders. */
  readable?: string[]
  /** Real paths that the user has just allowed this command to read. */
  approved?: string[]
  needs?: SandboxNeeds
  /** Reached unasked, besides those in `needs`. */
  openHosts?: string[]
  /** For a command that outlives its call. */
  background?: Pick<Permissions, 'require'> & Pick<JudgeOptions, 'onRefusal'> & { onServers: ServersListener }
}

export interface Outcome extends Exit {
  /** For the model: what the sandbox refused. */
  notes: string[]
  /** More notes, for limits that show only in what was printed. */
  explain?(finished: Omit<Finished, 'env'>): string[]
}

export interface Sandbox {
  status(options?: { recheck?: boolean }): Promise<SandboxStatus>
  run(job: SandboxRun, context: ToolContext): Promise<Outcome>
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
  const servers = createServers(tempRoot, deps.log)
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
    writeFileSync(folderRecordOf(cache), cwd)
    tidied ??= removeUnusedCaches(caches).catch((error: unknown) => deps.log.error('Removing old caches failed', error))
    return cache
  }

  return {
    status: async ({ recheck } = {}) => (await probe(recheck)).status,
    async run({ readable = [], approved = [], needs, openHosts = [], background, ...job }, context) {
      const [{ canAllowSockets }, byRule] = await Promise.all([probe(), pathsReadableByRule(toolbox, context)])
      const places = placesOf(deps, context)
      const temp = madeFolder(tempRoot(), shortHash(context.chatId))
      const settings = madeFolder(tempRoot(), 'settings')
      madeFolder(places.scratch)
      const userSettings = prepareUserSettings(places.userHome, job.env, settings)
      const guarded = background ? guardedFromJob(guardedIn(places), places) : guardedIn(places)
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
      const office = roomForLibreOffice(policy, places.userHome, job.env)
      const mounts = [...policy.mounts, ...office.mounts, '--bind', madeFolder(`${temp}-shm`), '/dev/shm']
      const network = createNetworkJudge(
        { ...permissions, ...background },
        [...openHosts, ...(needs?.hosts ?? [])],
        context,
        {
          isOwnServer: (endpoint) => servers.isOwn(context.chatId, endpoint),
          onRefusal: background?.onRefusal,
        },
      )
      const path = systemFirst(job.env.PATH)
      const putBack = keepUnchanged(guarded)
      const gitTrace = await startGitTrace(temp, guarded.repositories, path)

      // Cargo finds the user's settings by itself only from a folder below `~`.
      const cargoSettings = isInside(places.cwd, places.userHome) ? undefined : userSettings.cargo
      // A code skill is trusted with secrets, so it runs nothing that a command installed.
      const installs = needs
        ? undefined
        : installsIn({ ...places, packageCache: policy.packageCache, settings }, job.env)
      const childrenMark = join(temp, `.children-${randomUUID()}`)
      const { script, words } = scriptOf(job.argv, {
        variables: {
          ...cacheVariables(policy.packageCache),
          ...installs?.variables,
          ...userSettings.variables,
          ...gitTrace.variables,
          ...SANDBOX_VARIABLES,
          PATH: withStrictGit(installs?.path ?? job.env.PATH ?? systemFirst(), settings),
          TMPDIR: temp,
        },
        before: [
          ...(cargoSettings ? [linkCargoSettings(cargoSettings)] : []),
          ...(installs?.setup ?? []),
          ...office.setup,
        ],
        after: background ? WAIT_FOR_CHILDREN : markChildren(childrenMark),
      })
      const bridge = await servers.join(context.chatId, background?.onServers)
      if (bridge) mounts.push('--ro-bind', bridge.folder, bridge.folder)
      const forWrapper = { PRENTICE_MOUNTS: mounts.map(quoted).join(' '), PRENTICE_BRIDGE: bridge?.script }

      const isMounted = background && process.platform === 'linux'
      const replacement = watchReplacement(isMounted ? guarded.readOnly.filter((one) => isInside(one, places.cwd)) : [])
      const notes: string[] = []
      let isIncomplete = false
      const exit = await hosts
        .use(network.mayConnect, async (wrap) =>
          runProcess({
            ...job,
            argv: ['/bin/sh', '-c', `exec ${await wrap(script, policy.config)}`],
            env: { ...job.env, ...words, ...forWrapper, PATH: path },
            cwd: places.cwd,
            signal: AbortSignal.any([context.signal, replacement.signal]),
            isJob: Boolean(background),
            isWaitingForUser: network.isWaitingForUser,
          }),
        )
        .finally(async () => {
          replacement.close()
          bridge?.close()
          const restored = putBack()
          const git = await gitTrace.finish()
          notes.push(...restored, ...git.notes)
          isIncomplete = restored.length > 0 || git.isIncomplete
        })
      const hadChildren = process.platform === 'linux' ? existsSync(childrenMark) : exit.hadChildren
      if (hadChildren) await rm(childrenMark, { force: true, recursive: true })
      return {
        ...exit,
        hadChildren,
        exitCode: isIncomplete && exit.exitCode === 0 ? 1 : exit.exitCode,
        notes: [...notes, ...(background ? [] : await network.refusals())],
        explain: (finished) => explain({ ...finished, env: job.env }, places, policy),
      }
    },
  }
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
