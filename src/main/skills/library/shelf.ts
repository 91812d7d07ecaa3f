import { startSlices } from '../../base/slices.ts'
import { isFatal } from '../format/findings.ts'
import { keyOf } from '../view/names.ts'
import type { Cache, Seal } from './cache.ts'
import { type Entry, isSamePlace, isStamped, type Place, UNSETTLED } from './entry.ts'
import { commonest, wordsIn } from './topics.ts'
import type { Walk } from './walk.ts'

/** A root with no more skills than this is looked at in full before a request. */
export const SMALL_ROOT = 600
/** More skills than this take long enough to read that progress is reported. */
export const BULK = 32
const REMOVED_AT_ONCE = 100
/** A long read shows in views each time the shelf has grown this much, so a catalog does not change with every batch. */
const SHOWN_AT_GROWTH = 1.5
const NEWCOMERS = 5
const SAMPLE_SIZE = 600
/** A shelf stays partial through a walk that looks into no more than this share of its skills. */
const PARTIAL_SHARE = 0.05

type Summary = Pick<Seal, 'sample' | 'topics'>

/**
 * The skills of one root, kept in step with the cache. A large shelf may be `partial`: a request that only outlines
 * it needs the few skills that it names, and so starts as fast with 40,000 as with none.
 */
export class Shelf {
  readonly folder: string
  entries: Map<string, Entry> = new Map()
  /** Rises when a skill comes or goes, or changes its name or its status. */
  revision = 0
  /** Rises at any other change to a skill. Its entry is then changed in place. */
  edition = 0
  /** The folders of the last few skills that appeared while this process ran. */
  newcomers: string[] = []

  protected readonly closing: AbortController = new AbortController()

  readonly #cache: Cache
  readonly #fetched = new Set<string>()
  #state: 'unopened' | 'partial' | 'whole' = 'unopened'
  #seal: Seal | undefined
  #fetchingAll: Promise<void> | undefined

  constructor(folder: string, cache: Cache) {
    this.folder = folder
    this.#cache = cache
  }

  get isPartial(): boolean {
    return this.#state === 'partial'
  }

  get size(): number {
    return this.isPartial ? (this.#seal?.count ?? 0) : this.entries.size
  }

  /** What stands for a large shelf in an outline. */
  get summary(): Summary | undefined {
    return this.#seal
  }

  /** Whether no skill has come or gone since the last walk, by this process or any other. */
  isSealed(): boolean {
    if (this.#state === 'unopened') this.#seal = this.#cache.seal(this.folder)
    const seal = this.#sealInStep()
    if (seal && this.#state === 'unopened') this.#state = 'partial'
    return seal?.holders.every(([folder, stamp]) => isStamped(folder, stamp)) ?? false
  }

  /** The seal, unless another process has added to the cache or taken from it. */
  #sealInStep(): Seal | undefined {
    return this.#seal && this.#cache.count(this.folder) === this.#seal.count ? this.#seal : undefined
  }

  /** What lets a partial shelf be walked without taking up all of it: the folders of its skills. */
  cachedFolders(): Set<string> | undefined {
    const seal = this.isPartial ? this.#sealInStep() : undefined
    if (!seal) return undefined
    const folders = new Set(this.#cache.folders(this.folder))
    for (const fault of seal.faults) folders.delete(fault)
    return folders
  }

  /** After such a walk, takes up the skills that it may have found changed or gone. */
  async fetchWalked(cached: Set<string>, { passedOver }: Walk): Promise<void> {
    const walked = [...(this.#seal?.faults ?? []), ...cached.difference(passedOver)]
    if (walked.length > Math.min(this.size * PARTIAL_SHARE, this.size - SMALL_ROOT - 1)) await this.fetchAll()
    else if (this.isPartial) this.fetch(this.#cache.keysAt(this.folder, walked))
  }

  /** Takes up the skills that declare these names. */
  fetch(keys: string[]): void {
    const wanted = keys.filter((key) => !this.#fetched.has(key))
    if (wanted.length === 0) return
    for (const entry of this.#cache.entriesNamed(this.folder, wanted)) this.entries.set(entry.folder, entry)
    for (const key of wanted) this.#fetched.add(key)
  }

  /** Takes up all that the cache holds: once, and again if another process has dropped skills from it. */
  async fetchAll(): Promise<void> {
    if (this.#state === 'whole' && this.#cache.count(this.folder) >= this.entries.size) return
    await (this.#fetchingAll ??= this.#fetchPages().finally(() => (this.#fetchingAll = undefined)))
  }

  async #fetchPages(): Promise<void> {
    const { revision, edition } = this
    const entries = new Map<string, Entry>()
    const slice = startSlices(this.closing.signal)
    for (let last: string | undefined = ''; last !== undefined; ) {
      if (slice.isOver()) await slice.next()
      const page = this.#cache.entriesAfter(this.folder, last)
      for (const entry of page) entries.set(entry.folder, entry)
      last = page.at(-1)?.folder
    }
    // A walk has changed the shelf between two pages.
    if (revision !== this.revision || edition !== this.edition) return this.#fetchPages()
    if (entries.size !== this.size || this.#state === 'whole') this.revision += 1
    this.entries = entries
    this.#state = 'whole'
  }

  holds(place: Place): boolean {
    const entry = this.entries.get(place.folder)
    return entry?.stamp === place.stamp && place.stamp !== UNSETTLED && isSamePlace(entry, place)
  }

  hasSkillsInside(folders: ReadonlySet<string>): boolean {
    return this.entries.values().some(({ outer }) => outer !== undefined && folders.has(outer))
  }

  /** Drops the skills that a whole walk did not find. */
  async keepOnly({ places, passedOver }: Walk): Promise<void> {
    const found = new Set(places.map(({ folder }) => folder))
    const gone: string[] = []
    const slice = startSlices(this.closing.signal)
    for (const { folder, outer } of this.entries.values()) {
      if (slice.isOver()) await slice.next()
      if (!passedOver.has(outer ?? folder) && !found.has(folder)) gone.push(folder)
    }
    for (let start = 0; start < gone.length; start += REMOVED_AT_ONCE) {
      if (slice.isOver()) await slice.next()
      this.#cache.remove(this.folder, gone.slice(start, start + REMOVED_AT_ONCE))
    }
    for (const folder of gone) this.entries.delete(folder)
    if (gone.length > 0) this.revision += 1
  }

  async read(places: Place[], options: { isLive: boolean; onProgress(done: number): void }): Promise<void> {
    const { readAll } = await import('./read-all.ts')
    const areNewcomers = options.isLive && places.length <= NEWCOMERS
    let done = 0
    let isChanged = false
    let isEdited = false
    let shown = this.entries.size
    try {
      for await (const batch of readAll(places, {
        cache: this.#cache,
        root: this.folder,
        signal: this.closing.signal,
      })) {
        for (const entry of batch) {
          const previous = this.entries.get(entry.folder)
          if (previous && isSamePlace(previous, entry) && standingOf(previous) === standingOf(entry)) {
            isEdited ||= previous.checksum !== entry.checksum
            Object.assign(previous, entry)
          } else {
            this.entries.set(entry.folder, entry)
            isChanged = true
          }
          if (!previous && areNewcomers) this.newcomers = [...this.newcomers, entry.folder].slice(-NEWCOMERS)
        }
        if (this.isPartial) this.fetch(batch.map(({ facts }) => keyOf(facts.name)))
        if (this.entries.size > Math.max(BULK, shown * SHOWN_AT_GROWTH)) {
          shown = this.entries.size
          this.revision += 1
        }
        done += batch.length
        options.onProgress(done)
      }
    } finally {
      if (isChanged) this.revision += 1
      if (isEdited) this.edition += 1
      if (done < places.length) options.onProgress(places.length)
    }
  }

  /** Records, for a large shelf, the state of the folders that hold its skills. */
  seal({ holders, places }: Walk): void {
    const count = this.isPartial ? this.#cache.count(this.folder) : this.entries.size
    const faults = places.filter(({ fault }) => fault).map(({ folder }) => folder)
    const summary = this.isPartial ? this.summary : count > SMALL_ROOT ? this.#summarise() : undefined
    const seal = summary && { count, holders, faults, sample: summary.sample, topics: summary.topics }
    if (seal && JSON.stringify(seal) !== JSON.stringify(this.#seal)) this.#cache.saveSeal(this.folder, seal)
    this.#seal = seal
  }

  /** By content, so that every process picks the same names. */
  #summarise(): Summary {
    const oneIn = Math.floor(this.entries.size / SAMPLE_SIZE)
    const names: string[] = []
    for (const { checksum, facts } of this.entries.values()) {
      if (checksum % oneIn === 0 && !facts.disabled && !facts.userOnly && !facts.findings?.some(isFatal))
        names.push(facts.name)
    }
    return { sample: names.sort(), topics: commonest(wordsIn(names)) }
  }
}

/** All that a view goes by in giving a skill its name and its status. */
function standingOf({ facts }: Entry): string {
  return [facts.name, Boolean(facts.disabled), Boolean(facts.findings?.some(isFatal))].join()
}
