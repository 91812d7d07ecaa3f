import { dirname } from 'node:path'
import type { PromptKind } from '../../base/guidance.ts'
import type { Cache } from './cache.ts'
import { scan } from './scan.ts'
import { EMPTY_SNAPSHOT, nextSnapshot, SMALL_ROOT, type Snapshot } from './snapshot.ts'
import { createWatcher } from './watch.ts'

/** How long a large root that nothing watches counts as verified. */
const VERIFIED_FOR_MS = 3000
/** Past this many events the system may have dropped some. */
const MAX_EVENTS = 4000

/** How far a root's snapshot can be relied on. */
type State =
  /** Never scanned, or the last scan failed. */
  | { name: 'unscanned' }
  /** Requests wait for a scan, unless it is long. */
  | { name: 'scanning'; isLong: boolean; done: Promise<void> }
  /** A quick scan found too much to read, and a full one is due. */
  | { name: 'incomplete' }
  /** Every skill that came or went is known, but an edit inside one may not be. */
  | { name: 'listed' }
  /** Every file has been checked. */
  | { name: 'verified'; at: number }

/** What has happened since the last scan began. */
interface Changes {
  paths: Set<string>
  events: number
  /** Any file may have been written. */
  isUnknown: boolean
}

export interface RootDeps {
  cache: Cache
  watching: boolean
  /** A watcher has reported a change, or a full scan is due. */
  onWork(): void
  onProgress(folder: string, done: number, total: number): void
}

/** One folder that holds skills. It decides when, and how closely, its files are scanned. */
export interface Root {
  readonly folder: string
  readonly snapshot: Snapshot
  /** `stale` if a change awaits a scan. */
  readonly state: State['name'] | 'stale'
  /** Rises whenever any file in it may have changed, whether or not that is a `SKILL.md`. */
  readonly scans: number
  readonly isWatched: boolean
  /** There are skills left to read, or folders to start watching. */
  readonly needsFullScan: boolean
  markChanged(path: string): void
  /** Any file may have been written. Without `force`, a watcher that reports at once is trusted to have said so. */
  invalidate(options?: { force?: boolean }): void
  /** Invalidates the root if checking it is cheap, or was last done a while ago. */
  expire(): void
  /** Catches up with changes as far as that is quick: a small root ends `verified`, a large one mostly `listed`. */
  refresh(): Promise<void>
  /** Makes the snapshot match the files, however long that takes. */
  verify(): Promise<void>
  close(): Promise<void>
}

const noChanges = (): Changes => ({ paths: new Set(), events: 0, isUnknown: false })

export function createRoot(
  folder: string,
  { cache, watching, onWork, onProgress }: RootDeps,
  holds?: PromptKind,
): Root {
  let state: State = { name: 'unscanned' }
  let snapshot = EMPTY_SNAPSHOT
  let changes = noChanges()
  let scans = 0
  const closing = new AbortController()
  const watcher = watching
    ? createWatcher(folder, (path) => {
        root.markChanged(path)
        onWork()
      })
    : undefined
  const isSmall = (): boolean => snapshot.entries.size <= SMALL_ROOT
  const hasChanges = (): boolean => changes.isUnknown || changes.paths.size > 0

  /** A change inside a skill's folder is a change to the skill. */
  function outermostSkill(path: string): string {
    let outermost = path
    for (let up = path; up.length > folder.length; up = dirname(up)) if (snapshot.entries.has(up)) outermost = up
    return outermost
  }

  async function scanFrom(previous: State, { paths, isUnknown }: Changes, isQuick: boolean): Promise<State> {
    const { signal } = closing
    signal.throwIfAborted()
    // Skills that another process has dropped from the cache must be read again, or search would miss them.
    if (previous.name === 'unscanned' || cache.count(folder) < snapshot.entries.size) {
      snapshot = nextSnapshot(snapshot, { entries: await cache.load(folder, signal) })
    }
    const staysVerified = previous.name === 'verified' && !isUnknown
    const checksAll = !staysVerified && (!isQuick || isSmall())
    snapshot = await scan(snapshot, {
      root: folder,
      holds,
      cache,
      watcher,
      changed: new Set(Array.from(paths, outermostSkill)),
      checksAll,
      isQuick,
      signal,
      onProgress(done, total, soFar) {
        if (soFar && !isQuick) snapshot = soFar
        onProgress(folder, done, total)
      },
    })
    if (!snapshot.isComplete) {
      for (const path of paths) changes.paths.add(path)
      return { name: 'incomplete' }
    }
    return staysVerified ? previous : checksAll ? { name: 'verified', at: performance.now() } : { name: 'listed' }
  }

  function startScan({ isQuick }: { isQuick: boolean }): Promise<void> {
    const isLong = !isQuick && !(isSmall() && snapshot.isComplete)
    const taken = changes
    changes = noChanges()
    const done = scanFrom(state, taken, isQuick).then(
      (next) => {
        state = next
        scans += 1
        if (root.needsFullScan) onWork()
      },
      (error: unknown) => {
        state = { name: 'unscanned' }
        throw error
      },
    )
    state = { name: 'scanning', isLong, done }
    return done
  }

  const root: Root = {
    folder,
    get snapshot() {
      return snapshot
    },
    get state() {
      return (state.name === 'listed' || state.name === 'verified') && hasChanges() ? 'stale' : state.name
    },
    get scans() {
      return scans
    },
    get isWatched() {
      return watcher?.state() === 'watching'
    },
    get needsFullScan() {
      return state.name === 'incomplete' || (state.name === 'listed' && watcher?.state() === 'starting')
    },
    markChanged(path) {
      changes.paths.add(++changes.events > MAX_EVENTS ? folder : path)
    },
    invalidate({ force = false } = {}) {
      // Linux reports a write by the next turn of the event loop. Other systems may take their time.
      changes.isUnknown ||= force || !(root.isWatched && process.platform === 'linux')
    },
    expire() {
      const isOld = state.name === 'verified' && !root.isWatched && performance.now() - state.at > VERIFIED_FOR_MS
      if (isOld || (isSmall() && snapshot.isComplete)) root.invalidate()
    },
    async refresh() {
      while (state.name === 'scanning' && !state.isLong) await state.done
      if (root.state === 'unscanned' || root.state === 'stale') await startScan({ isQuick: true })
    },
    async verify() {
      await root.refresh()
      while (state.name === 'scanning') await state.done
      if (root.state !== 'verified') await startScan({ isQuick: false })
    },
    async close() {
      closing.abort()
      watcher?.close()
      if (state.name === 'scanning') await state.done.catch(() => undefined)
    },
  }
  return root
}
