import { setImmediate } from 'node:timers/promises'
import type { SkillsDeps } from '../deps.ts'
import { type Cache, CacheFailure, createCache } from './cache.ts'
import { Root, type RootHost } from './root.ts'

/** Gathers the events of one save. */
const WATCH_DELAY_MS = 15
/** Lets a short command send its first request before indexing competes with it. */
const INDEX_DELAY_MS = 250
const POLL_EVERY_MS = 30_000
const PROGRESS_EVERY_MS = 100
const CACHE_ATTEMPTS = 3

export interface Library {
  cache: Cache
  root(folder: string): Root
  /** Lets go of every root but these. */
  keepOnly(folders: ReadonlySet<string>): void
  /** Anything may have been written. */
  doubt(options?: { evenIfWatched: boolean }): void
  /** Has `onChange` called soon. */
  wake(): void
  /** Runs work that uses roots, once watchers have reported. If the cache fails, it is replaced and the work redone. */
  run<Result>(work: () => Result | Promise<Result>): Promise<Result>
}

/** Every root that this process has looked at. `onChange` is called after work done in the background. */
export function createLibrary(deps: SkillsDeps, onChange: () => Promise<void>): Library {
  const cache = createCache(deps.home.cache)
  const roots = new Map<string, Root>()
  let generation = 0
  let isClosed = false
  let reported: Promise<void> | undefined
  let timer: NodeJS.Timeout | undefined
  let progressAt = 0

  const host: RootHost = {
    cache,
    watching: deps.watching,
    onWork() {
      if (!isClosed) timer ??= setTimeout(work, deps.watching ? WATCH_DELAY_MS : INDEX_DELAY_MS).unref()
    },
    onProgress(folder, done, total) {
      if (done < total && performance.now() - progressAt < PROGRESS_EVERY_MS) return
      progressAt = performance.now()
      deps.events.emit('skills.indexing', { folder, done, total })
    },
  }

  function inBackground(root: Root, task: () => Promise<void>): void {
    const isInUse = (): boolean => roots.get(root.folder) === root
    run(() => (isInUse() ? task() : undefined))
      .then(onChange)
      .catch((error: unknown) => {
        if (!isClosed) deps.log.error(`Indexing ${root.folder} failed`, error)
      })
  }

  function work(): void {
    timer = undefined
    for (const root of roots.values()) {
      if (root.isBehind) inBackground(root, () => root.verify())
    }
    // Looking through every open view takes up what the watchers heard.
    if (deps.watching)
      onChange().catch((error: unknown) => isClosed || deps.log.error('Refreshing skills failed', error))
  }

  function poll(): void {
    for (const root of roots.values()) {
      if (root.isWatched) continue
      root.doubt()
      inBackground(root, () => root.verify())
    }
  }

  function release(isKept: (folder: string) => boolean): Promise<unknown> {
    const released = [...roots.values()].filter(({ folder }) => !isKept(folder))
    for (const { folder } of released) roots.delete(folder)
    return Promise.all(released.map((root) => root.close()))
  }

  async function run<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    await reported
    for (let attempt = 1; ; attempt += 1) {
      const started = generation
      try {
        const result = await task()
        if (started === generation) return result
      } catch (error) {
        const isFirstToSee = started === generation
        if (isClosed || attempt > CACHE_ATTEMPTS || (isFirstToSee && !(error instanceof CacheFailure))) throw error
        if (!isFirstToSee) continue
        deps.log.error('Replacing the skill cache', error)
        generation += 1
        void release(() => false)
        cache.replace(error as CacheFailure)
      }
    }
  }

  const poller = deps.watching ? setInterval(poll, POLL_EVERY_MS).unref() : undefined
  deps.onClose(async () => {
    isClosed = true
    clearTimeout(timer)
    clearInterval(poller)
    await release(() => false)
    cache.close()
  })

  return {
    cache,
    root(folder) {
      if (isClosed) throw new Error('Prentice is closed.')
      const root = roots.get(folder) ?? new Root(folder, host)
      roots.set(folder, root)
      return root
    },
    keepOnly: (folders) => void release((folder) => folders.has(folder)),
    doubt(options) {
      for (const root of roots.values()) root.doubt(options)
      // Two turns of the loop, so that one of them polls for file events.
      if (deps.watching) reported = setImmediate().then(() => setImmediate())
    },
    wake: host.onWork,
    run,
  }
}
