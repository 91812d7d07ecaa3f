import { setTimeout as sleep } from 'node:timers/promises'
import { fail } from '../../../shared/errors.ts'
import { tryLock } from '../../storage/process-lock.ts'
import { LOCK_WAIT_MS } from '../limits.ts'

export interface Locked {
  <Value>(work: () => Value | Promise<Value>): Promise<Value>
  /** Resolves when this process's queued work is done. */
  idle(): Promise<unknown>
}

/** Runs one piece of work at a time, across all processes. Work must not ask for the lock again. */
export function createLock(file: string): Locked {
  let queue: Promise<unknown> = Promise.resolve()

  async function acquire(): Promise<() => void> {
    for (const deadline = Date.now() + LOCK_WAIT_MS; Date.now() < deadline; await sleep(2 + Math.random() * 8)) {
      const release = tryLock(file, 0)
      if (release) return release
    }
    throw fail('conflict', 'gate.errors.busy')
  }

  function locked<Value>(work: () => Value | Promise<Value>): Promise<Value> {
    const result = queue.then(async () => {
      const release = await acquire()
      try {
        return await work()
      } finally {
        release()
      }
    })
    queue = result.catch(() => undefined)
    return result
  }

  return Object.assign(locked, { idle: () => queue })
}
