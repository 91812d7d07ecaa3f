import { type Phrase, phrase } from '../../../shared/i18n/phrase.ts'
import { isInside, realPathOf } from '../../base/paths.ts'
import { startSlices } from '../../base/slices.ts'
import { nameOf, statOf } from '../disk.ts'
import { isCopied } from '../state.ts'
import type { Node } from '../store/snapshots.ts'
import type { Store } from '../store/store.ts'
import { capture } from './capture.ts'
import { MAX_ENTRIES, type Walk, type WalkOptions, walk } from './walk.ts'

const PROGRESS_MS = 200
const NAMED_FILES = 3

export interface Scan {
  root: Node | undefined
  /** False if the folder is too large to be looked at whole. Then there is no root. */
  isCovered: boolean
  /** What Undo could not bring back here, if anything. */
  gap?: Phrase
}

/** `chatId` is the chat that hears of the progress. */
type ScanOptions = Omit<WalkOptions, 'home'> & { chatId?: string }

/** Finds out what a scan would, without copying anything. */
export async function survey(store: Store, path: string, options: ScanOptions): Promise<Scan & Partial<Walk>> {
  const { home, userHome } = store.deps
  const uncovered = (gap: Phrase): Scan => ({ root: undefined, isCovered: false, gap })
  if (isInside(realPathOf(userHome), path)) return uncovered(phrase('checkpoints.gaps.home', { folder: path }))
  const found = await walk(path, { ...options, home: realPathOf(home.root) })
  if (found.hasTooMany && options.phase === 'before') {
    return uncovered(phrase('checkpoints.gaps.tooMany', { folder: path, limit: MAX_ENTRIES }))
  }
  // The smallest first, so that the budget covers as many files as it can.
  found.fresh.sort((one, other) => one.stats.size - other.stats.size)
  const fitting = countFitting(store, found)
  return { ...found, isCovered: true, gap: gapOf(path, found.fresh.slice(fitting)) }
}

/** Takes a snapshot of a path, and puts the files that are new or changed into the store. */
export async function scan(store: Store, path: string, options: ScanOptions): Promise<Scan> {
  const { root, isCovered, gap, fresh = [], copiedBytes = 0 } = await survey(store, path, options)
  if (!isCovered) return { root, isCovered, gap }
  const fitting = countFitting(store, { fresh, copiedBytes })
  const slice = startSlices(options.signal)
  const tell = (done: number): void =>
    store.deps.events.emit('checkpoints.progress', { chatId: options.chatId, done, total: fresh.length })
  const startedAt = Date.now()
  let toldAt = startedAt
  try {
    for (const [at, file] of fresh.entries()) {
      file.node.content = await capture(store.contents, file.path, file.stats, at < fitting)
      if (slice.isOver()) await slice.next()
      if (Date.now() - toldAt < PROGRESS_MS) continue
      toldAt = Date.now()
      tell(at)
    }
  } finally {
    if (toldAt !== startedAt) tell(fresh.length)
  }
  const missed = fresh.filter((file) => !isCopied(file.node) && statOf(file.path))
  return { root, isCovered, gap: gapOf(path, missed) }
}

function countFitting(store: Store, { fresh, copiedBytes }: Pick<Walk, 'fresh' | 'copiedBytes'>): number {
  if (fresh.length === 0) return 0
  let room = store.budget().folder - copiedBytes
  const first = fresh.findIndex(({ stats }) => (room -= stats.size) < 0)
  return first < 0 ? fresh.length : first
}

function gapOf(folder: string, files: { path: string }[]): Phrase | undefined {
  if (files.length === 0) return undefined
  const names = files.slice(-NAMED_FILES).map(({ path }) => nameOf(path, folder))
  if (files.length > NAMED_FILES) names.push('…')
  return phrase('checkpoints.gaps.notCopied', { count: files.length, names: names.join(', ') })
}
