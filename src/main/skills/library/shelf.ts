import { isFatal } from '../format/findings.ts'
import type { Cache, Seal } from './cache.ts'
import { type Entry, isSamePlace, isStamped, type Place, UNSETTLED } from './entry.ts'
import { startSlices } from './slices.ts'
import { commonest, wordsIn } from './topics.ts'
import type { Walk } from './walk.ts'

/** A root with no more skills than this is looked at in full before a request. */
export const SMALL_ROOT = 600
/** More skills than this take long enough to read that progress is reported. */
export const BULK = 32
const REMOVED_AT_ONCE = 100
const NEWCOMERS = 5
const SAMPLE_SIZE = 600

/**
 * The skills of one root, kept in step with the cache. A large shelf may be `partial`: a request that only outlines
 * it needs the few skills that it names, and so starts as fast with 40,000 as with none.
 */
export class Shelf {
  readonly folder: string
  entries: Map<string, Entry> = new Map()
  /** Rises when a skill comes, goes or changes. */
  revision = 0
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
  get summary(): Pick<Seal, 'sample' | 'topics'> | undefined {
    return this.#seal
  }

  /** Whether no skill has come or gone since the last walk, by this process or any other. */
  isSealed(): boolean {
    if (this.#state === 'unopened') this.#seal = this.#cache.seal(this.folder)
    const seal = this.#seal
    if (!seal?.holders.every(([folder, stamp]) => isStamped(folder, stamp))) return false
    if (this.#cache.count(this.folder) !== seal.count) return false
    if (this.#state === 'unopened') this.#state = 'partial'
    return true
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
    const entries = new Map<string, Entry>()
    const slice = startSlices(this.closing.signal)
    for (let last: string | undefined = ''; last !== undefined; ) {
      if (slice.isOver()) await slice.next()
      const page = this.#cache.entriesAfter(this.folder, last)
      for (const entry of page) entries.set(entry.folder, entry)
      last = page.at(-1)?.folder
    }
    if (entries.size !== this.size) this.revision += 1
    this.entries = entries
    this.#state = 'whole'
  }

  holds(place: Place): boolean {
    const entry = this.entries.get(place.folder)
    return entry?.stamp === place.stamp && place.stamp !== UNSETTLED && isSamePlace(entry, place)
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
    try {
      for await (const readings of readAll(places, this.closing.signal)) {
        this.#cache.save(this.folder, readings)
        for (const { entry } of readings) {
          const previous = this.entries.get(entry.folder)
          if (previous?.checksum === entry.checksum && isSamePlace(previous, entry)) previous.stamp = entry.stamp
          else {
            this.entries.set(entry.folder, entry)
            isChanged = true
          }
          if (!previous && areNewcomers) this.newcomers = [...this.newcomers, entry.folder].slice(-NEWCOMERS)
        }
        done += readings.length
        options.onProgress(done)
      }
    } finally {
      // Once, at the end, so that a catalog does not change with every batch.
      if (isChanged) this.revision += 1
      if (done < places.length) options.onProgress(places.length)
    }
  }

  /** Records, for a large shelf, the state of the folders that hold its skills. */
  seal(holders: Seal['holders']): void {
    const count = this.entries.size
    const sample = count > SMALL_ROOT ? this.#pickSample() : undefined
    const seal = sample && { count, holders, sample, topics: commonest(wordsIn(sample)) }
    if (seal && JSON.stringify(seal) !== JSON.stringify(this.#seal)) this.#cache.saveSeal(this.folder, seal)
    this.#seal = seal
  }

  /** By content, so that every process picks the same names. */
  #pickSample(): string[] {
    const oneIn = Math.floor(this.entries.size / SAMPLE_SIZE)
    const names: string[] = []
    for (const { checksum, facts } of this.entries.values()) {
      if (checksum % oneIn === 0 && !facts.disabled && !facts.userOnly && !facts.findings?.some(isFatal))
        names.push(facts.name)
    }
    return names.sort()
  }
}
