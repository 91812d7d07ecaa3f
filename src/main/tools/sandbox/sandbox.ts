import { hash } from 'node:crypto'
import { mkdirSync, mkdtempSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import type { SandboxStatus } from '../../../shared/contract/tools.ts'
import { messageOf } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { lazy } from '../../base/lazy.ts'
import { ownFolder, realPathOf } from '../../base/paths.ts'
import { placesOf } from '../permissions/places.ts'
import type { ToolContext } from '../../base/tool.ts'
import type { SandboxNeeds } from '../service.ts'
import { scrubbed } from '../shell/environment.ts'
import { type Exit, type ProcessRun, runProcess } from '../shell/run-process.ts'
import type { Toolbox } from '../toolbox.ts'
import { createHosts } from './hosts.ts'
import { createNetworkJudge } from './network.ts'
import { cacheVariables, copyNpmSettings } from './packages.ts'
import { policyOf } from './policy.ts'
import { watchRepositories } from './projects.ts'

const PROBE_TIMEOUT_MS = 20_000

export interface Job extends Omit<ProcessRun, 'cwd' | 'signal' | 'isWaitingForUser'> {
  readable?: string[]
  needs?: SandboxNeeds
  /** Reached unasked, besides those in `needs`. */
  openHosts?: string[]
}

export interface Outcome extends Exit {
  /** For the model: what the sandbox refused. */
  notes: string[]
}

export interface Sandbox {
  status(options?: { recheck?: boolean }): Promise<SandboxStatus>
  run(job: Job, context: ToolContext): Promise<Outcome>
}

export function createSandbox({ deps, permissions }: Toolbox, environment: () => Promise<NodeJS.ProcessEnv>): Sandbox {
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
  let status: Promise<SandboxStatus> | undefined

  /** Having the programs is not enough: a system may forbid what they need. So a command is really run. */
  async function probe(): Promise<SandboxStatus> {
    if (process.platform !== 'linux' && process.platform !== 'darwin') {
      return { available: false, reason: phrase('tools.sandbox.unsupported'), remedy: phrase('tools.sandbox.useWsl') }
    }
    try {
      await hosts.release()
      await hosts.use(
        async () => false,
        async (wrap) => {
          const filesystem = { denyRead: [], allowWrite: [], denyWrite: [] }
          let printed = ''
          const collect = (chunk: Buffer): void => void (printed += chunk.toString())
          const { exitCode } = await runProcess({
            argv: [
              '/bin/sh',
              '-c',
              await wrap('true', { network: { allowedDomains: [], deniedDomains: [] }, filesystem }),
            ],
            cwd: tempRoot(),
            env: { PATH: systemFirst((await environment()).PATH) },
            timeoutMs: PROBE_TIMEOUT_MS,
            signal: new AbortController().signal,
            onStdout: collect,
            onStderr: collect,
          })
          if (exitCode !== 0) throw new Error(printed.trim() || `exit code ${exitCode}`)
        },
      )
      return { available: true }
    } catch (error) {
      return unavailable(messageOf(error))
    }
  }

  return {
    status({ recheck } = {}) {
      // The library gives a program one second to answer. A busy moment must not cost the whole session its sandbox.
      if (recheck || !status) status = probe().then((first) => (first.available ? first : probe()))
      return status
    },
    async run({ readable = [], needs, openHosts = [], ...job }, context) {
      const places = placesOf(deps, context)
      const temp = madeFolder(tempRoot(), hash('sha256', context.chatId).slice(0, 12))
      const settings = madeFolder(tempRoot(), 'settings')
      madeFolder(places.scratch)
      const { config, packageCache } = policyOf({
        places,
        tempRoot: tempRoot(),
        temp,
        packageCache: madeFolder(deps.home.cache, 'packages'),
        settings,
        readable,
        paths: needs?.paths ?? [],
        programFolders: job.env.PATH?.split(delimiter) ?? [],
      })
      const network = createNetworkJudge(permissions, [...openHosts, ...(needs?.hosts ?? [])], context)
      // The library sets some of these too, so they are set inside. Secrets stay off the command line.
      const variables = {
        ...cacheVariables(packageCache),
        ...copyNpmSettings(places.userHome, settings),
        PATH: job.env.PATH ?? systemFirst(),
        TMPDIR: temp,
        NODE_USE_ENV_PROXY: '1',
        // `localhost` stays inside the sandbox, while 127.0.0.1 goes to the proxy and so to this computer.
        NO_PROXY: 'localhost',
        no_proxy: 'localhost',
      }
      const exports = Object.entries(variables).map(([name, value]) => `${name}=${quoted(value)}`)
      // Nested quoting would multiply a command's length, so its words travel in variables.
      const words = Object.fromEntries(job.argv.map((word, index) => [`PRENTICE_ARG${index}`, word]))
      const names = Object.keys(words)
      const command = `export ${exports.join(' ')}; set -- ${names.map((name) => `"$${name}"`).join(' ')}; unset ${names.join(' ')}; "$@"`

      const mounts = ['--bind', madeFolder(`${temp}-shm`), '/dev/shm']

      const undoRedirects = watchRepositories(places.cwd)
      const notes: string[] = []
      const exit = await hosts
        .use(network.mayConnect, async (wrap) =>
          runProcess({
            ...job,
            argv: ['/bin/sh', '-c', `exec ${await wrap(command, config)}`],
            env: {
              ...job.env,
              ...words,
              PRENTICE_MOUNTS: mounts.map(quoted).join(' '),
              PATH: systemFirst(job.env.PATH),
            },
            cwd: places.cwd,
            signal: context.signal,
            isWaitingForUser: network.isWaitingForUser,
          }),
        )
        .finally(() => notes.push(...undoRedirects()))
      return { ...exit, notes: [...notes, ...(await network.refusals())] }
    },
  }
}

function unavailable(cause: string): SandboxStatus {
  const isMissing = /not (found|installed|available)/i.test(cause)
  const remedy = process.platform === 'darwin' ? 'onMac' : isMissing ? 'install' : 'allowNamespaces'
  return {
    available: false,
    reason: phrase('tools.sandbox.failed', { cause }),
    remedy: phrase(`tools.sandbox.${remedy}`),
  }
}

/** The sandbox's own programs start outside it, so they must not come from a folder that a command can write. */
function systemFirst(path?: string): string {
  return ['/usr/bin', '/bin', path].filter(Boolean).join(delimiter)
}

function madeFolder(...segments: string[]): string {
  const folder = join(...segments)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  return ownFolder(folder)
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`
}
