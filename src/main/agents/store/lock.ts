import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import Sqlite from 'better-sqlite3'
import { codeOf, fail } from '../../../shared/errors.ts'
import { LOCK_WAIT_MS } from '../limits.ts'

/** Takes a lock that the system frees when its process dies. Returns its release, or nothing if it is taken. */
export function tryLock(file: string): (() => void) | undefined {
  mkdirSync(dirname(file), { recursive: true })
  const db = new Sqlite(file, { timeout: 0 })
  try {
    db.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    return () => void db.close()
  } catch (error) {
    db.close()
    if (codeOf(error) === 'SQLITE_BUSY') return undefined
    throw error
  }
}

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
      const release = tryLock(file)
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
