import type { Entry } from './entry.ts'

/** A root with no more skills than this has every file checked before a request. */
export const SMALL_ROOT = 600

/** The skills of one root at one moment. A change makes a new snapshot. */
export interface Snapshot {
  /** Unique in this process. */
  readonly id: number
  /** By folder. */
  readonly entries: ReadonlyMap<string, Entry>
  /** False while some of the root's skills have not been read. */
  readonly isComplete: boolean
  /** The names of some of the folders that have not been read. */
  readonly unread: readonly string[]
  /** The folders of the last few skills that appeared while this process ran. */
  readonly newcomers: readonly string[]
}

export const EMPTY_SNAPSHOT: Snapshot = { id: 0, entries: new Map(), isComplete: false, unread: [], newcomers: [] }

let lastId = 0

export function nextSnapshot(previous: Snapshot, changes: Partial<Omit<Snapshot, 'id'>>): Snapshot {
  return { ...previous, ...changes, id: ++lastId }
}
