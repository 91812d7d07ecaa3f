import { setImmediate } from 'node:timers/promises'
import type { PromptKind } from '../../base/guidance.ts'
import type { SkillsDeps } from '../deps.ts'
import { type Cache, CacheFailure, createCache } from './cache.ts'
import { createRoot, type Root } from './root.ts'

/** Gathers the events of one save. */
const WATCH_DELAY_MS = 15
/** Lets a short command send its first request before indexing competes with it. */
const INDEX_DELAY_MS = 250
const POLL_EVERY_MS = 30_000
const PROGRESS_EVERY_MS = 100
const CACHE_ATTEMPTS = 3

/** The roots that this process has open, their cache, and their work in the background. */
export interface Library {
  cache: Cache
  root(folder: string, holds?: PromptKind): Root
  /** Closes every root but these. */
  keepOnly(folders: ReadonlySet<string>): Promise<unknown>
  /** Invalidates every root. */
  invalidate: Root['invalidate']
  /** Soon starts the full scans that are due, and has `onChange` called if files are watched. */
  scheduleWork(): void
  /** Runs a task that uses roots or the cache. If the cache fails, it is replaced and the task runs again. */
  run<Result>(task: () => Result | Promise<Result>): Promise<Result>
}

/** `onChange` is called when a root may have changed with nobody asking. */
export function createLibrary(deps: SkillsDeps, onChange: () => Promise<void>): Library {
  const cache = createCache(deps.home.cache)
  /** Replaced along with the cache, which tells a running task that its roots are closed. */
  let roots = new Map<string, Root>()
  let isClosed = false
  let eventsDelivered: Promise<void> | undefined
  let timer: NodeJS.Timeout | undefined
  let progressAt = 0

  function onProgress(folder: string, done: number, total: number): void {
    if (done < total && performance.now() - progressAt < PROGRESS_EVERY_MS) return
    progressAt = performance.now()
    deps.events.emit('skills.indexing', { folder, done, total })
  }

  function scheduleWork(): void {
    if (!isClosed) timer ??= setTimeout(work, deps.watching ? WATCH_DELAY_MS : INDEX_DELAY_MS).unref()
  }

  function work(): void {
    timer = undefined
    for (const root of roots.values()) if (root.needsFullScan) verifyInBackground(root)
    if (deps.watching) onChange().catch(logFailure('Refreshing skills failed'))
  }

  /** For roots whose watcher the system has refused. */
  function poll(): void {
    for (const root of roots.values().filter(({ isWatched }) => !isWatched)) {
      root.invalidate()
      verifyInBackground(root)
    }
  }

  function verifyInBackground(root: Root): void {
    run(() => (roots.get(root.folder) === root ? root.verify() : undefined))
      .then(onChange)
      .catch(logFailure(`Indexing ${root.folder} failed`))
  }

  function logFailure(message: string): (error: unknown) => void {
    return (error) => {
      if (!isClosed) deps.log.error(message, error)
    }
  }

  function closeRoots(): Promise<unknown> {
    const closing = Array.from(roots.values(), (root) => root.close())
    roots = new Map()
    return Promise.all(closing)
  }

  async function run<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    await eventsDelivered
    for (let attempt = 1; ; attempt += 1) {
      const used = roots
      try {
        const result = await task()
        if (used === roots || isClosed) return result
      } catch (error) {
        if (isClosed || attempt > CACHE_ATTEMPTS) throw error
        if (used !== roots) continue
        if (!(error instanceof CacheFailure)) throw error
        deps.log.error('Replacing the skill cache', error)
        void closeRoots()
        cache.replace(error)
      }
    }
  }

  const poller = deps.watching ? setInterval(poll, POLL_EVERY_MS).unref() : undefined
  deps.onClose(async () => {
    isClosed = true
    clearTimeout(timer)
    clearInterval(poller)
    await closeRoots()
    cache.close()
  })

  return {
    cache,
    root(folder, holds) {
      if (isClosed) throw new Error('Prentice is closed.')
      const root =
        roots.get(folder) ??
        createRoot(folder, { cache, watching: deps.watching, onWork: scheduleWork, onProgress }, holds)
      roots.set(folder, root)
      return root
    },
    keepOnly(folders) {
      const unused = [...roots.values()].filter(({ folder }) => !folders.has(folder))
      for (const { folder } of unused) roots.delete(folder)
      return Promise.all(unused.map((root) => root.close()))
    },
    invalidate(options) {
      for (const root of roots.values()) root.invalidate(options)
      // Two turns of the event loop, so that one of them polls for file events.
      if (deps.watching) eventsDelivered = setImmediate().then(() => setImmediate())
    },
    scheduleWork,
    run,
  }
}
