// The engine's own process. A crash in native code ends it, and nothing else.
import { createBirpc } from 'birpc'
import { messageOf } from '../../../../shared/errors.ts'
import { lazy } from '../../../base/lazy.ts'
import { createEngine } from './engine.ts'
import { type Answer, type CoreCalls, type EngineCalls, type EngineOptions, Refused } from './protocol.ts'

const options: EngineOptions = JSON.parse(process.argv[2] ?? '')
const engine = lazy(async () => createEngine(await import('node-llama-cpp'), options))
const running = new Map<number, AbortController>()

async function answer<Value>(work: () => Promise<Value>): Promise<Answer<Value>> {
  try {
    return { value: await work() }
  } catch (error) {
    return { refusal: error instanceof Refused ? error.refusal : { reason: 'failed', detail: messageOf(error) } }
  }
}

const core = createBirpc<CoreCalls, EngineCalls>(
  {
    contextWindow: () => answer(async () => (await engine()).contextWindow()),
    complete(id, request) {
      const stop = new AbortController()
      running.set(id, stop)
      return answer(async () =>
        (await engine()).complete(request, { signal: stop.signal, emit: (event) => void core.event(id, event) }),
      ).finally(() => running.delete(id))
    },
    abort: (id) => running.get(id)?.abort(new Refused({ reason: 'stopped' })),
  },
  {
    post: (message) => process.connected && process.send?.(message),
    on: (listener) => void process.on('message', listener),
    eventNames: ['event'],
  },
)

// However Prentice ends, the channel closes. `process.exit` would wait for native code that is still computing.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))
