import { fork } from 'node:child_process'
import { createBirpc } from 'birpc'
import { entryPath } from '../../base/entries.ts'
import type { CoreCalls, HostCalls } from './host.ts'

const IDLE_HOST_MS = 5 * 60_000

/** The helper processes that hold the sandbox's proxy: one per running command, and one kept warm. */
export interface Hosts {
  use<Value>(mayConnect: CoreCalls['mayConnect'], work: (wrap: HostCalls['wrap']) => Promise<Value>): Promise<Value>
  /** Ends the one that is kept warm. */
  release(): Promise<void>
}

interface Launch {
  /** An empty folder, since the library puts placeholder files in its process's working folder. */
  cwd: string
  env: NodeJS.ProcessEnv
}

export function createHosts(launch: () => Promise<Launch>): Hosts {
  let idle: { host: Host; timer: NodeJS.Timeout } | undefined

  function takeIdle(): Host | undefined {
    const taken = idle
    idle = undefined
    clearTimeout(taken?.timer)
    return taken?.host.isAlive() ? taken.host : undefined
  }
  const release = async (): Promise<void> => takeIdle()?.stop()

  return {
    release,
    async use(mayConnect, work) {
      const host = takeIdle() ?? startHost(await launch())
      host.serve(mayConnect)
      try {
        return await work((command, config) => host.calls.wrap(command, config))
      } finally {
        if (host.isAlive()) await host.calls.finish().catch(() => {})
        host.serve(undefined)
        if (idle) await host.stop()
        else idle = { host, timer: setTimeout(() => void release(), IDLE_HOST_MS).unref() }
      }
    },
  }
}

interface Host {
  calls: ReturnType<typeof createBirpc<HostCalls, CoreCalls>>
  /** Sets who decides its connections. Without that, it refuses them all and lets Prentice exit. */
  serve(mayConnect: CoreCalls['mayConnect'] | undefined): void
  isAlive(): boolean
  stop(): Promise<void>
}

function startHost({ cwd, env }: Launch): Host {
  const child = fork(entryPath('sandbox-host'), {
    cwd,
    env: { ...env, ELECTRON_RUN_AS_NODE: '1' },
    execArgv: [],
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    serialization: 'advanced',
    // In its own process group, so that the Ctrl+C which stops a turn does not kill it.
    detached: true,
  })
  let judge: CoreCalls['mayConnect'] | undefined
  const calls = createBirpc<HostCalls, CoreCalls>(
    { mayConnect: async (host, port) => (await judge?.(host, port)) ?? false },
    {
      post: (message) => child.connected && child.send(message),
      on: (listener) => void child.on('message', listener),
      timeout: -1,
    },
  )
  const ended = new Promise<void>((resolve) => child.once('exit', () => resolve()).on('error', () => resolve()))
  void ended.then(() => calls.$close(new Error("The sandbox's helper process ended.")))
  return {
    calls,
    serve(mayConnect) {
      judge = mayConnect
      for (const handle of [child, child.channel]) handle?.[mayConnect ? 'ref' : 'unref']()
    },
    isAlive: () => child.connected,
    async stop() {
      child.ref()
      if (child.connected) child.disconnect()
      await ended
    },
  }
}
