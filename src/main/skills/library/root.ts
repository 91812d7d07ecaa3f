import { basename, dirname } from 'node:path'
import type { Cache } from './cache.ts'
import { isSamePlace, type Place } from './entry.ts'
import { BULK, Shelf, SMALL_ROOT } from './shelf.ts'
import { realFolder, walk } from './walk.ts'
import { type RootWatcher, watchRoot } from './watch.ts'

/** How long a full look at a large root that nothing watches serves further searches. */
const TRUSTED_FOR_MS = 3000
/** Past this many events the system may have dropped some. */
const EVENT_FLOOD = 4000

export interface RootHost {
  cache: Cache
  watching: boolean
  /** A watcher heard something, or a glance left work undone. */
  onWork(): void
  onProgress(folder: string, done: number, total: number): void
}

/** One folder of skills: decides when, and how closely, to look at its files. */
export class Root extends Shelf {
  /** Rises whenever any file may have changed. */
  looks = 0
  /** False while some skills are known to be missing from the entries. */
  isComplete = false
  /** The names of some folders that are not read yet. */
  unread: string[] = []

  readonly #host: RootHost
  readonly #watcher: RootWatcher | undefined
  #changed = new Set<string>()
  #events = 0
  #wantsGlance = true
  /** When every file was last looked at, unless there is reason to doubt that look. */
  #verifiedAt: number | undefined
  #doubts = 0
  #isAllWatched = false
  #running: { isLong: boolean; done: Promise<void> } | undefined

  constructor(folder: string, host: RootHost) {
    super(folder, host.cache)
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
    if (this.#verifiedAt === undefined) this.#wantsGlance ||= this.size <= SMALL_ROOT && this.isComplete
    else if (this.size <= SMALL_ROOT) this.doubt()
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
    this.closing.abort()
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
    this.#running = { isLong: isThorough && (this.size > SMALL_ROOT || !this.isComplete), done }
    return done
  }

  async #look(changed: Set<string>, isThorough: boolean): Promise<void> {
    const { signal } = this.closing
    signal.throwIfAborted()
    if (await this.#readEdited(changed)) return
    const doubts = this.#doubts
    const mayStayPartial = !isThorough && !this.#watcher
    if (mayStayPartial && changed.size === 0 && this.#restsOnSeal()) return
    const cached = mayStayPartial ? this.cachedFolders() : undefined
    if (!cached && (this.size > 0 || realFolder(this.folder))) await this.fetchAll()
    const isLarge = this.size > SMALL_ROOT
    const looksAtAll = this.#verifiedAt === undefined && (isThorough || !isLarge)
    this.#watcher?.begin()
    const found = await walk(this.folder, {
      changed,
      known: looksAtAll ? undefined : (cached ?? { has: (folder) => this.#isKnownSkill(folder) }),
      limit: isThorough ? Infinity : SMALL_ROOT,
      onEnter: this.#watcher?.enter,
      signal,
    })
    if (cached && !found.gaveUp) await this.fetchWalked(cached, found)
    const toRead = found.places.filter((place) => !this.holds(place))
    if (found.gaveUp || (!isThorough && isLarge && toRead.length > BULK)) return this.#leave(toRead, changed)

    this.#watcher?.end(found.passedOver)
    await this.keepOnly(found)
    const onProgress = (done: number): void => {
      if (toRead.length > BULK) this.#host.onProgress(this.folder, done, toRead.length)
    }
    if (toRead.length > 0) await this.read(toRead, { isLive: this.isComplete, onProgress })
    this.seal(found)
    if (!this.isComplete) this.revision += 1
    this.isComplete = true
    this.unread = []
    this.looks += 1
    if (looksAtAll && doubts === this.#doubts) this.#verifiedAt = performance.now()
    this.#isAllWatched ||= looksAtAll
    if (this.isBehind) this.#host.onWork()
  }

  /** The usual change, an edit to a skill that stays where it is, needs no look at the rest of a large root. */
  async #readEdited(changed: Set<string>): Promise<boolean> {
    const isTrusted = this.isWatched && this.isComplete && this.#verifiedAt !== undefined
    if (!isTrusted || this.size <= SMALL_ROOT || changed.size === 0 || changed.size > BULK) return false
    const only = [...changed]
    if (!only.every((folder) => folder !== this.folder && this.#isKnownSkill(folder))) return false
    const { signal } = this.closing
    const onEnter = this.#watcher?.enter
    const { places, gaveUp } = await walk(this.folder, { changed, only, limit: BULK, onEnter, signal })
    const staysPut = (place: Place): boolean =>
      changed.has(place.folder) && isSamePlace(place, this.entries.get(place.folder) as Place)
    if (gaveUp || places.length !== changed.size || !places.every(staysPut)) return false
    if (this.hasSkillsInside(changed)) return false
    const { revision } = this
    await this.read(
      places.filter((place) => !this.holds(place)),
      { isLive: true, onProgress: () => undefined },
    )
    this.looks += 1
    // A new name or status belongs in the seal, which takes a whole walk.
    return revision === this.revision
  }

  #restsOnSeal(): boolean {
    if (!this.isSealed()) return false
    this.isComplete = true
    this.looks += 1
    return true
  }

  #isKnownSkill(folder: string): boolean {
    const entry = this.entries.get(folder)
    return entry !== undefined && !entry.fault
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
}
