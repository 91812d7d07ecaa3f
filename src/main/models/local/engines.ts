import { fork } from 'node:child_process'
import type { Socket } from 'node:net'
import { join } from 'node:path'
import { type BirpcReturn, createBirpc } from 'birpc'
import { fail } from '../../../shared/errors.ts'
import { entryPath, packageRoot } from '../../base/entries.ts'
import { isInside } from '../../base/paths.ts'
import type { LocalDeps } from './deps.ts'
import type { Answer, CoreCalls, EngineCalls, EngineEvent, EngineOptions } from './engine/protocol.ts'
import { numberFrom } from './options.ts'

const IDLE_SECONDS = 15 * 60
const KEPT_STDERR_CHARS = 2000
/** Electron's allocator ends a process that asks for 2 GB at once, as a real model does (electron/electron#44291). */
const PLAIN_NODE = process.versions.electron
  ? join(packageRoot, 'node_modules/node/bin', process.platform === 'win32' ? 'node.exe' : 'node')
  : process.execPath

type Remote = BirpcReturn<EngineCalls, CoreCalls>
type Work<Value> = (remote: Remote, id: number) => Promise<Answer<Value>>

/** The engine's processes. One starts when it is first needed, and ends when it has been idle for a while. */
export interface Engines {
  /** Throws if the process dies. The next call then starts another. */
  call<Value>(options: EngineOptions, work: Work<Value>, onEvent?: (event: EngineEvent) => void): Promise<Answer<Value>>
  /** Frees the memory of every idle engine but this one. */
  makeRoomFor(options: EngineOptions): Promise<void>
  /** Ends those that have a file in this folder open. */
  stopUsing(folder: string): Promise<void>
}

interface Engine {
  options: EngineOptions
  remote: Remote
  /** Of the calls in progress. */
  listeners: Map<number, ((event: EngineEvent) => void) | undefined>
  idleTimer?: NodeJS.Timeout
  /** An idle engine does not keep the program open. */
  hold(isHeld: boolean): void
  stop(): Promise<void>
}

export function createEngines(deps: LocalDeps): Engines {
  const engines = new Map<string, Engine>()
  const keyOf = (options: EngineOptions): string => JSON.stringify(options)
  let lastId = 0

  async function stopWhere(test: (engine: Engine) => boolean): Promise<void> {
    await Promise.all([...engines.values()].filter(test).map((engine) => engine.stop()))
  }
  deps.onClose(() => stopWhere(() => true))

  return {
    async call(options, work, onEvent) {
      deps.closing.throwIfAborted()
      const idleMs = (numberFrom(deps.env, 'PRENTICE_LOCAL_IDLE_SECONDS') ?? IDLE_SECONDS) * 1000
      const key = keyOf(options)
      const engine: Engine =
        engines.get(key) ?? startEngine(deps, options, () => engines.get(key) === engine && engines.delete(key))
      engines.set(key, engine)
      const id = ++lastId
      clearTimeout(engine.idleTimer)
      engine.listeners.set(id, onEvent)
      engine.hold(true)
      let hasFailed = false
      try {
        const answer = await work(engine.remote, id)
        hasFailed = 'refusal' in answer && !['overflow', 'stopped'].includes(answer.refusal.reason)
        return answer
      } finally {
        engine.listeners.delete(id)
        if (!engine.listeners.size) {
          engine.hold(false)
          // After a failure the next try starts afresh: the file may be mended by then, or memory freed.
          if (hasFailed) void engine.stop()
          else engine.idleTimer = setTimeout(() => void engine.stop(), idleMs).unref()
        }
      }
    },
    makeRoomFor: (options) => stopWhere((engine) => !engine.listeners.size && keyOf(engine.options) !== keyOf(options)),
    stopUsing: (folder) => stopWhere(({ options }) => isInside(options.path, folder)),
  }
}

function startEngine({ env, log }: LocalDeps, options: EngineOptions, forget: () => void): Engine {
  const child = fork(entryPath('local-engine'), [JSON.stringify(options)], {
    env,
    execPath: PLAIN_NODE,
    execArgv: [],
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    // Out of reach of a Ctrl+C that is meant for the turn.
    detached: true,
  })
  const listeners: Engine['listeners'] = new Map()
  const remote = createBirpc<EngineCalls, CoreCalls>(
    { event: (id, event) => listeners.get(id)?.(event) },
    {
      post: (message) => child.connected && child.send(message),
      on: (listener) => void child.on('message', listener),
      eventNames: ['abort'],
      timeout: -1,
    },
  )
  let stderr = ''
  child.stderr?.setEncoding('utf8').on('data', (text) => (stderr = (stderr + text).slice(-KEPT_STDERR_CHARS)))
  const ended = new Promise<string>((resolve) => {
    child.once('exit', (code, signal) => resolve(signal ?? `exit code ${code}`))
    child.on('error', (error) => (child.pid === undefined ? resolve(error.message) : undefined))
  }).then((detail) => {
    forget()
    if (!child.killed) log.error('The built-in engine ended', `${detail}\n${stderr}`)
    remote.$close(
      fail('failed', child.killed ? 'localModels.errors.unloaded' : 'localModels.errors.crashed', { detail }),
    )
  })
  return {
    options,
    remote,
    listeners,
    hold(isHeld) {
      for (const handle of [child, child.channel, child.stderr as Socket | null]) handle?.[isHeld ? 'ref' : 'unref']()
    },
    async stop() {
      forget()
      child.ref()
      child.kill('SIGKILL')
      await ended
    },
  }
}
