import { statfsSync } from 'node:fs'
import { join } from 'node:path'
import { waitForLock } from '../../base/locking.ts'
import { createQueues, type InTurn } from '../../base/queues.ts'
import type { Database } from '../../storage/database.ts'
import { tryShare } from '../../storage/process-lock.ts'
import { createQueries, type Queries } from '../../storage/queries.ts'
import type { CheckpointsDeps } from '../deps.ts'
import { type Contents, createContents } from './contents.ts'
import { openCheckpointsDatabase } from './database.ts'
import { createSnapshots, type Snapshots } from './snapshots.ts'
import { createTurns, type Turns } from './turns.ts'

export const DAY_MS: number = 24 * 60 * 60 * 1000
const GIGABYTE = 1e9
/** Of the disk's free space, the most that the store takes. */
const FREE_SPACE_SHARE = 0.1
/** Of the size setting, the most that copies of one folder take. */
const FOLDER_SHARE = 0.2

export interface Store {
  deps: CheckpointsDeps
  db: Database
  queries: Queries
  contents: Contents
  snapshots: Snapshots
  turns: Turns
  inTurn: InTurn
  lockFile(name: string): string
  /** Keeps every process from pruning, and this one from closing, until the returned function is called. */
  hold(): Promise<() => void>
  holding<Value>(work: () => Promise<Value>): Promise<Value>
  /** Closing waits for this work. */
  track<Value>(work: Promise<Value>): Promise<Value>
  usedBytes(): number
  /** In bytes: for the whole store, and for the copies of one folder. */
  budget(): { total: number; folder: number }
  close(): Promise<void>
}

/** Daily, and whenever the store has grown past its budget. */
export function isPruningDue(store: Store, { mayHaveGrown }: { mayHaveGrown: boolean }): boolean {
  const [prunedAt = 0] = store.queries.column<number>('SELECT pruned_at FROM upkeep')
  return Date.now() - prunedAt > DAY_MS || (mayHaveGrown && store.usedBytes() > store.budget().total)
}

export function openStore(deps: CheckpointsDeps): Store {
  const folder = deps.home.checkpoints
  const db = openCheckpointsDatabase(folder, deps.log)
  const queries = createQueries(db)
  const contents = createContents(queries, join(folder, 'objects'))
  const lockFile = (name: string): string => join(folder, 'locks', name)
  const running = new Set<Promise<unknown>>()

  function track<Value>(work: Promise<Value>): Promise<Value> {
    const tracked = work.finally(() => running.delete(tracked))
    running.add(tracked)
    return tracked
  }

  async function hold(): Promise<() => void> {
    const release = await track(waitForLock(() => tryShare(lockFile('store'))))
    const held = Promise.withResolvers<void>()
    void track(held.promise.then(release))
    return held.resolve
  }

  function usedBytes(): number {
    const pages = ['page_count', 'freelist_count', 'page_size'].map((name) => db.pragma(name, { simple: true }))
    const [all = 0, free = 0, size = 0] = pages as number[]
    return (
      (all - free) * size + (queries.column<number>('SELECT total(size) FROM contents WHERE bytes IS NULL')[0] ?? 0)
    )
  }

  return {
    deps,
    db,
    queries,
    contents,
    snapshots: createSnapshots(queries, contents),
    turns: createTurns(queries),
    inTurn: createQueues(),
    lockFile,
    hold,
    async holding(work) {
      const release = await hold()
      return work().finally(release)
    },
    track,
    usedBytes,
    budget() {
      const { bavail, bsize } = statfsSync(folder)
      const allowed = deps.settings.get().undoGigabytes * GIGABYTE
      const total = Math.floor(Math.min(allowed, (bavail * bsize + usedBytes()) * FREE_SPACE_SHARE))
      return { total, folder: Math.min(allowed * FOLDER_SHARE, total / 2) }
    },
    async close() {
      while (running.size > 0) await Promise.allSettled(running)
      db.close()
    },
  }
}
