import { basename, dirname } from 'node:path'
import type { Cache } from './cache.ts'
import { type Entry, isSamePlace, type Place, UNSETTLED } from './entry.ts'
import { startSlices } from './slices.ts'
import { realFolder, walk } from './walk.ts'
import { type RootWatcher, watchRoot } from './watch.ts'

/** A root with no more skills than this is looked at in full before a request. */
export const SMALL_ROOT = 600
/** In a larger one, more new skills than this are left to the background. */
const READ_AT_A_GLANCE = 32
/** How long a full look at a large root that nothing watches serves further searches. */
const TRUSTED_FOR_MS = 3000
/** Past this many events the system may have dropped some. */
const EVENT_FLOOD = 4000
const REMOVED_AT_ONCE = 100
const NEWCOMERS = 5

export interface RootHost {
  cache: Cache
  watching: boolean
  /** A watcher heard something, or a glance left work undone. */
  onWork(): void
  onProgress(folder: string, done: number, total: number): void
}

/** One folder of skills, and what is known of it. */
export class Root {
  readonly folder: string
  readonly entries: Map<string, Entry> = new Map()
  /** Rises when the entries change. */
  revision = 0
  /** Rises whenever any file may have changed. */
  looks = 0
  /** False while some skills are known to be missing from the entries. */
  isComplete = false
  /** The names of some folders that are not read yet. */
  unread: string[] = []
  /** The folders of the last few skills that appeared while this process ran. */
  newcomers: string[] = []

  readonly #host: RootHost
  readonly #watcher: RootWatcher | undefined
  readonly #closing = new AbortController()
  #changed = new Set<string>()
  #events = 0
  #isLoaded = false
  #wantsGlance = true
  /** When every file was last looked at, unless there is reason to doubt that look. */
  #verifiedAt: number | undefined
  #doubts = 0
  #isAllWatched = false
  #running: { isLong: boolean; done: Promise<void> } | undefined

  constructor(folder: string, host: RootHost) {
    this.folder = folder
    this.#host = host
    const hear = (path: string): void => {
      this.touch(path)
      host.onWork()
    }
    this.#watcher = host.watching ? watchRoot(folder, hear) : undefined
  }

  /** Whether every change that is known of is in the entries. */
  get isSettled(): boolean {
    return this.isComplete && this.#changed.size === 0 && !this.#running
  }

  get isExact(): boolean {
    return this.isSettled && this.#verifiedAt !== undefined
  }

  /** Whether glances have left work undone: skills to read, or folders to start watching. */
  get isBehind(): boolean {
    return !this.isComplete || (this.#host.watching && !this.#isAllWatched)
  }

  get isWatched(): boolean {
    return this.#watcher?.isWorking() ?? false
  }

  /** This path has changed. */
  touch(path: string): void {
    this.#changed.add(++this.#events > EVENT_FLOOD ? this.folder : path)
  }

  /** Anything may have been written, unless the watcher would have said so. */
  doubt({ evenIfWatched = false } = {}): void {
    if (this.#watcher?.isPrompt() && !evenIfWatched) return
    this.#wantsGlance = true
    this.#verifiedAt = undefined
    this.#doubts += 1
  }

  /** Time has passed, in which someone else may have written. */
  expire(): void {
    if (this.#verifiedAt === undefined) this.#wantsGlance ||= this.entries.size <= SMALL_ROOT && this.isComplete
    else if (this.entries.size <= SMALL_ROOT) this.doubt()
    else if (!this.isWatched && performance.now() - this.#verifiedAt > TRUSTED_FOR_MS) this.doubt()
  }

  /** Takes little time. A small root is then exact; in a large one, skills that came or went are known. */
  async glance(): Promise<void> {
    while (this.#running && !this.#running.isLong) await this.#running.done
    if (!this.#running && (this.#wantsGlance || this.#changed.size > 0)) await this.#run(false)
  }

  /** Makes the entries match the files, however long that takes. */
  async verify(): Promise<void> {
    await this.glance()
    while (this.#running) await this.#running.done
    if (!this.isExact) await this.#run(true)
  }

  async close(): Promise<void> {
    this.#closing.abort()
    this.#watcher?.close()
    await this.#running?.done.catch(() => undefined)
  }

  /** A change inside a skill's folder is a change to the skill. */
  #outermostSkill(path: string): string {
    let outermost = path
    for (let up = path; up.length > this.folder.length; up = dirname(up)) if (this.entries.has(up)) outermost = up
    return outermost
  }

  #run(isThorough: boolean): Promise<void> {
    const changed = new Set(Array.from(this.#changed, (path) => this.#outermostSkill(path)))
    this.#changed = new Set()
    this.#events = 0
    this.#wantsGlance = false
    const done = this.#look(changed, isThorough)
      .catch((error: unknown) => {
        this.doubt({ evenIfWatched: true })
        throw error
      })
      .finally(() => (this.#running = undefined))
    this.#running = { isLong: isThorough && (this.entries.size > SMALL_ROOT || !this.isComplete), done }
    return done
  }

  async #look(changed: Set<string>, isThorough: boolean): Promise<void> {
    const { signal } = this.#closing
    signal.throwIfAborted()
    const doubts = this.#doubts
    this.#load()
    const isLarge = this.entries.size > SMALL_ROOT
    const looksAtAll = this.#verifiedAt === undefined && (isThorough || !isLarge)
    this.#watcher?.begin()
    const { places, passedOver, gaveUp } = await walk(this.folder, {
      changed,
      known: looksAtAll ? undefined : { has: (folder) => this.#isKnownSkill(folder) },
      limit: isThorough ? Infinity : SMALL_ROOT,
      onEnter: this.#watcher?.enter,
      signal,
    })
    const toRead = places.filter((place) => !this.#isCurrent(place))
    if (gaveUp || (!isThorough && isLarge && toRead.length > READ_AT_A_GLANCE)) return this.#leave(toRead, changed)

    this.#watcher?.end(passedOver)
    await this.#removeAllBut(new Set(places.map(({ folder }) => folder)), passedOver)
    if (toRead.length > 0) await this.#read(toRead)
    if (!this.isComplete) this.revision += 1
    this.isComplete = true
    this.unread = []
    this.looks += 1
    if (looksAtAll && doubts === this.#doubts) this.#verifiedAt = performance.now()
    this.#isAllWatched ||= looksAtAll
    if (this.isBehind) this.#host.onWork()
  }

  /** Takes up what the cache holds: at first, and again if another process has dropped skills from it. */
  #load(): void {
    const { cache } = this.#host
    if (this.#isLoaded ? cache.count(this.folder) >= this.entries.size : !realFolder(this.folder)) return
    const entries = cache.entries(this.folder)
    this.entries.clear()
    for (const entry of entries) this.entries.set(entry.folder, entry)
    this.#isLoaded = true
    this.revision += 1
  }

  #isKnownSkill(folder: string): boolean {
    const entry = this.entries.get(folder)
    return entry !== undefined && !entry.fault
  }

  #isCurrent(place: Place): boolean {
    const entry = this.entries.get(place.folder)
    return entry?.stamp === place.stamp && place.stamp !== UNSETTLED && isSamePlace(entry, place)
  }

  #leave(unread: Place[], changed: Set<string>): void {
    if (changed.size > 0) this.#watcher?.end(new Set())
    this.#verifiedAt = undefined
    this.#isAllWatched = false
    if (this.isComplete || this.unread.length === 0) {
      this.unread = unread.map(({ folder }) => basename(folder))
      this.revision += 1
    }
    this.isComplete = false
    this.looks += 1
    this.#host.onWork()
  }

  async #removeAllBut(found: Set<string>, passedOver: Set<string>): Promise<void> {
    const gone: string[] = []
    for (const { folder, outer } of this.entries.values()) {
      if (!passedOver.has(outer ?? folder) && !found.has(folder)) gone.push(folder)
    }
    const slice = startSlices(this.#closing.signal)
    for (let start = 0; start < gone.length; start += REMOVED_AT_ONCE) {
      if (slice.isOver()) await slice.next()
      this.#host.cache.remove(this.folder, gone.slice(start, start + REMOVED_AT_ONCE))
    }
    for (const folder of gone) this.entries.delete(folder)
    if (gone.length > 0) this.revision += 1
  }

  async #read(places: Place[]): Promise<void> {
    const { readAll } = await import('./read-all.ts')
    const isBulk = places.length > READ_AT_A_GLANCE
    let done = 0
    let isChanged = false
    try {
      for await (const readings of readAll(places, this.#closing.signal)) {
        this.#host.cache.save(this.folder, readings)
        for (const { entry } of readings) {
          const previous = this.entries.get(entry.folder)
          if (previous?.checksum === entry.checksum && isSamePlace(previous, entry)) previous.stamp = entry.stamp
          else {
            this.entries.set(entry.folder, entry)
            isChanged = true
          }
          if (!previous && this.isComplete && places.length <= NEWCOMERS)
            this.newcomers = [...this.newcomers, entry.folder].slice(-NEWCOMERS)
        }
        done += readings.length
        if (isBulk) this.#host.onProgress(this.folder, done, places.length)
      }
    } finally {
      // Once, at the end, so that a catalog does not change with every batch.
      if (isChanged) this.revision += 1
      if (isBulk && done < places.length) this.#host.onProgress(this.folder, places.length, places.length)
    }
  }
}
