import { basename } from 'node:path'
import type { PromptKind } from '../../base/guidance.ts'
import { startSlices } from '../../base/slices.ts'
import type { Cache } from './cache.ts'
import { type Entry, hasSameLayout, isUpToDate, type SkillFile } from './entry.ts'
import { readAll } from './read-all.ts'
import { nextSnapshot, SMALL_ROOT, type Snapshot } from './snapshot.ts'
import { type Walk, walk } from './walk.ts'
import type { Watcher } from './watch.ts'

/** More files than this take long enough to read that progress is reported. */
const MANY_FILES = 32
const MAX_NEWCOMERS = 5
/** A long scan publishes a snapshot each time the root has grown this much, so that a catalog changes seldom. */
const PUBLISH_AT_GROWTH = 1.5

export interface ScanOptions {
  root: string
  holds?: PromptKind
  cache: Cache
  watcher: Watcher | undefined
  /** Paths that are known to have changed. */
  changed: ReadonlySet<string>
  /** Whether the other skills that are known already have their files checked too. */
  checksAll: boolean
  /** Gives up, with an incomplete snapshot, if there is much to read. */
  isQuick: boolean
  signal: AbortSignal
  /** `soFar` is an incomplete snapshot worth showing meanwhile. */
  onProgress(done: number, total: number, soFar?: Snapshot): void
}

/** Brings the cache up to date with a root's files. Returns `before` itself if no skill has changed. */
export async function scan(before: Snapshot, options: ScanOptions): Promise<Snapshot> {
  const { root, watcher, changed, checksAll, isQuick, signal } = options
  const isKnown = (folder: string): boolean => before.entries.has(folder) && !before.entries.get(folder)?.fault
  watcher?.beginWalk()
  const found = await walk(root, {
    holds: options.holds,
    changed,
    skips: checksAll ? undefined : isKnown,
    limit: isQuick ? SMALL_ROOT : Infinity,
    onEnter: watcher?.watchFolder,
    signal,
  })
  const outdated = found.files.filter((file) => {
    const entry = before.entries.get(file.folder)
    return !entry || !isUpToDate(entry, file.stamp) || !hasSameLayout(entry, file)
  })
  if (found.gaveUp || (isQuick && before.entries.size > SMALL_ROOT && outdated.length > MANY_FILES)) {
    return nextSnapshot(before, { isComplete: false, unread: outdated.map(({ folder }) => basename(folder)) })
  }
  watcher?.endWalk(found.skipped)
  const removed = await removeMissing(before, found, options)
  const updated = await readChanges(before, outdated, options)
  if (removed.length + updated.length === 0) {
    return before.isComplete ? before : nextSnapshot(before, { isComplete: true, unread: [] })
  }
  const added = updated.map(({ folder }) => folder).filter((folder) => !before.entries.has(folder))
  const newcomers = before.isComplete && added.length <= MAX_NEWCOMERS ? added : []
  return nextSnapshot(before, {
    entries: entriesWith(before, updated, removed),
    isComplete: true,
    unread: [],
    newcomers: [...before.newcomers, ...newcomers].slice(-MAX_NEWCOMERS),
  })
}

function entriesWith(before: Snapshot, updated: Entry[], removed: string[]): Map<string, Entry> {
  const entries = new Map(before.entries)
  for (const folder of removed) entries.delete(folder)
  for (const entry of updated) entries.set(entry.folder, entry)
  return entries
}

/** Drops from the cache the skills that the walk did not find, and returns their folders. */
async function removeMissing(before: Snapshot, found: Walk, { cache, root, signal }: ScanOptions): Promise<string[]> {
  const present = new Set(found.files.map(({ folder }) => folder))
  const missing: string[] = []
  for (const { folder, outer } of before.entries.values()) {
    if (!found.skipped.has(outer ?? folder) && !present.has(folder)) missing.push(folder)
  }
  const slice = startSlices(signal)
  for (let start = 0; start < missing.length; start += MANY_FILES) {
    if (slice.isOver()) await slice.next()
    cache.remove(root, missing.slice(start, start + MANY_FILES))
  }
  return missing
}

/** Reads files into the cache, and returns the entries that are new or differ. */
async function readChanges(before: Snapshot, files: SkillFile[], options: ScanOptions): Promise<Entry[]> {
  const onProgress = files.length > MANY_FILES ? options.onProgress : undefined
  const updated: Entry[] = []
  let published = before.entries.size
  let done = 0
  try {
    for await (const batch of readAll(files, options)) {
      for (const entry of batch) {
        const previous = before.entries.get(entry.folder)
        // A file that was saved with the same text needs no new snapshot.
        if (previous?.checksum === entry.checksum && hasSameLayout(previous, entry)) previous.stamp = entry.stamp
        else updated.push(entry)
      }
      done += batch.length
      const size = before.entries.size + updated.length
      const publishes = !before.isComplete && size > published * PUBLISH_AT_GROWTH
      if (publishes) published = size
      const soFar = publishes ? nextSnapshot(before, { entries: entriesWith(before, updated, []) }) : undefined
      onProgress?.(done, files.length, soFar)
    }
  } finally {
    // A failure must not leave a progress bar on the screen.
    if (done < files.length) onProgress?.(files.length, files.length)
  }
  return updated
}
