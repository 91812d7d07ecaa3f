import { randomUUID } from 'node:crypto'
import { rmSync } from 'node:fs'
import { tryOr } from '../../shared/errors.ts'
import { abortable } from '../base/abortable.ts'
import { isAtOrUnder, realPathOf } from '../base/paths.ts'
import { startSlices } from '../base/slices.ts'
import { tryLock } from '../storage/process-lock.ts'
import { statOf } from './disk.ts'
import { tellOpenCalls, withoutOverlaps } from './overlaps.ts'
import { isEquivalent, isGitObject, repositoryOf } from './repository.ts'
import { guidanceFinder, guidancePathsIn } from './review/guidance.ts'
import { holdImported } from './review/imports.ts'
import { guidanceByFolder, importedIn } from './review/subprojects.ts'
import { type Difference, differences } from './scan/compare.ts'
import { type Scan, scan } from './scan/scan.ts'
import type { Recording, Scope, TurnRef } from './service.ts'
import type { Node } from './store/snapshots.ts'
import type { Store } from './store/store.ts'

const HEARTBEAT_MS = 1000
/** A command outlives the last heartbeat of a killed Prentice by no more than this. */
const LAST_WRITE_MS = 2 * HEARTBEAT_MS

interface Call<Root = Node | undefined> {
  id: string
  startedAt: number
  turn: TurnRef
  isBackground?: boolean
  watched: { path: string; isFolder: boolean; root: Root }[]
  /** The folders that Undo cannot cover, each with those in it that were searched for guidance. */
  uncovered?: { path: string; searched: string[] }[]
}

export interface OpenRecording extends Recording, Pick<Call, 'watched'> {}

/** Scans a folder of work against its latest snapshot. One that is under way, such as the first, is waited for. */
export function scanFolder(store: Store, chatId: string, path: string, signal: AbortSignal): Promise<Scan> {
  const work = async (): Promise<Scan> => {
    const found = await scan(store, path, {
      previous: await store.snapshots.latest(path),
      phase: 'before',
      chatId,
      signal,
    })
    if (found.root) await store.snapshots.setLatest(path, chatId, found.root)
    return found
  }
  const scanned = store.holding(() => store.inTurn(path, work))
  return abortable(scanned, signal)
}

export async function beginRecording(
  store: Store,
  turn: TurnRef,
  scope: Scope,
  stop: AbortSignal,
): Promise<OpenRecording> {
  const { queries, snapshots } = store
  const signal = AbortSignal.any([stop, store.deps.closing])
  const call: Call = { id: randomUUID(), startedAt: Date.now(), turn, isBackground: scope.isBackground, watched: [] }
  const releaseStore = await store.hold()
  const releaseCall = lockCall(store, call.id)
  const beat = (): unknown => queries.run('UPDATE calls SET alive_at = ? WHERE id = ?', Date.now(), call.id)
  const heartbeat = setInterval(() => tryOr(beat, undefined), HEARTBEAT_MS).unref()
  function release(): void {
    clearInterval(heartbeat)
    releaseCall?.()
    releaseStore()
  }

  try {
    const gap = await watch(store, call, scope, signal)
    const watched = []
    for (const one of call.watched) watched.push({ ...one, root: await snapshots.save(one.root) })
    call.startedAt = Date.now()
    const details = JSON.stringify({ ...call, watched } satisfies Call<string>)
    queries.run('INSERT INTO calls VALUES (?, ?, ?, ?)', call.id, call.startedAt, call.startedAt, details)
    // Pruning spares the snapshots of the calls on record.
    if (call.isBackground) releaseStore()
    let isCancelled = false
    return {
      gap,
      watched: call.watched,
      // If this fails, the call stays on record, and is finished like one whose process was killed.
      async end() {
        if (!isCancelled) await store.holding(() => finish(store, call)).finally(release)
      },
      cancel() {
        isCancelled = true
        try {
          queries.run('DELETE FROM calls WHERE id = ?', call.id)
        } finally {
          release()
        }
      },
    }
  } catch (error) {
    release()
    throw error
  }
}

async function watch(
  store: Store,
  call: Call,
  { folders = [], file }: Scope,
  signal: AbortSignal,
): Promise<Scan['gap']> {
  const { turn, watched } = call
  const queue = [...new Set(folders)].sort((one, other) => one.length - other.length)
  const home = realPathOf(store.deps.home.root)
  let firstGap: Scan['gap']
  for (const path of queue) {
    const isSeenFrom = (other: string): boolean =>
      isAtOrUnder(path, other) && isAtOrUnder(path, home) === isAtOrUnder(other, home)
    if (watched.some((other) => isSeenFrom(other.path))) continue
    const { root, isCovered, gap } = await scanFolder(store, turn.chatId, path, signal)
    firstGap ??= gap
    if (isCovered) {
      watched.push({ path, isFolder: true, root })
      continue
    }
    // Even where Undo cannot cover the work, what agents will read as instructions must not change unseen.
    const { userHome } = store.deps
    const inside = await guidanceByFolder(path, store.deps)
    call.uncovered = [...(call.uncovered ?? []), { path, searched: [...inside.keys()] }]
    const ofProjects = [...inside].flatMap(([folder, paths]) =>
      paths.length > 0 && folder !== path ? [...paths, ...importedIn(folder, userHome)] : [],
    )
    const wanted = new Set([...guidancePathsIn(path, userHome), ...(inside.get(path) ?? []), ...ofProjects])
    queue.push(...[...wanted].filter((other) => !queue.includes(other)))
  }
  if (file) {
    const { root } = await scan(store, file, { previous: undefined, phase: 'before', isWhole: true, signal })
    watched.push({ path: file, isFolder: false, root })
  }
  return firstGap
}

function lockCall(store: Store, id: string): (() => void) | undefined {
  const release = tryLock(store.lockFile(id), 0)
  if (!release) return undefined
  return () => {
    release()
    rmSync(store.lockFile(id), { force: true })
  }
}

/** Records what the calls of a killed process did. */
export async function finishAbandonedCalls(store: Store): Promise<void> {
  for (const id of store.queries.column<string>(
    "SELECT id FROM calls ORDER BY details ->> 'isBackground', started_at",
  )) {
    const release = lockCall(store, id)
    if (!release) continue
    try {
      const row = store.queries.one<{ alive_at: number; details: string }>('SELECT * FROM calls WHERE id = ?', id)
      if (!row) continue
      const saved = JSON.parse(row.details) as Call<string>
      const watched = []
      for (const one of saved.watched) watched.push({ ...one, root: await store.snapshots.load(one.root) })
      await finish(store, { ...saved, watched }, row.alive_at + LAST_WRITE_MS)
    } finally {
      release()
    }
  }
}

/** `endedAt` is for a call whose end nobody saw. */
async function finish(store: Store, call: Call, endedAt?: number): Promise<void> {
  const { queries, turns, deps } = store
  const { turn } = call
  const slice = startSlices()
  let found: Difference[] = []
  for (const { path, isFolder, root: previous } of [...call.watched, ...(await addedGuidance(store, call))]) {
    const { root } = await scan(store, path, { previous, phase: 'after', isWhole: !isFolder, chatId: turn.chatId })
    if (isFolder && root) await store.snapshots.setLatest(path, turn.chatId, root)
    for (const difference of differences(path, previous, root)) {
      if (!isEquivalent(store.contents, difference.path, difference.before, difference.after)) found.push(difference)
      if (slice.isOver()) await slice.next()
    }
  }
  store.contents.flush()
  if (endedAt) found = found.flatMap((difference) => asOf(endedAt, difference))
  found = withoutLooseObjects(found)
  const guidanceOf = await guidanceFinder(turn, store, found)
  // This reads each folder once, in slices, where the transaction would hold the core for all of them.
  for (const difference of found) {
    guidanceOf(difference.path, difference)
    if (slice.isOver()) await slice.next()
  }

  queries.atomically(() => {
    const own = withoutOverlaps(store, call, found)
    queries.run('DELETE FROM calls WHERE id = ?', call.id)
    if (own.length === 0) return
    turns.open(turn)
    if (endedAt) queries.run('UPDATE turns SET interrupted = 1 WHERE id = ?', turn.id)
    if (call.watched.some(({ isFolder }) => isFolder))
      queries.run('UPDATE turns SET by_command = 1 WHERE id = ?', turn.id)
    const instructions: string[] = []
    for (const { path, ...step } of own) {
      const guidance = guidanceOf(path, step)
      if (guidance === path) instructions.push(path)
      turns.addStep(turn.id, path, step, guidance)
    }
    holdImported(store, turn.id, instructions)
    tellOpenCalls(store, call.startedAt, own)
  })
  if (found.length > 0) deps.events.emit('checkpoints.changed', undefined)
}

/** The guidance that has turned up in folders that Undo cannot cover, where there is known to have been none. */
async function addedGuidance({ deps }: Store, { uncovered = [], watched, startedAt }: Call): Promise<Call['watched']> {
  const added = new Set<string>()
  for (const { path, searched } of uncovered) {
    const known = new Set(searched)
    for (const [folder, paths] of await guidanceByFolder(path, deps)) {
      if (paths.length === 0 || (!known.has(folder) && (statOf(folder)?.birthtimeMs ?? 0) < startedAt)) continue
      for (const one of paths) if (!watched.some((other) => isAtOrUnder(one, other.path))) added.add(one)
    }
  }
  return Array.from(added, (path) => ({ path, isFolder: true, root: undefined }))
}

/** A file that was written after a killed call is the user's, in part or whole, so Undo must find a conflict there. */
function asOf(endedAt: number, difference: Difference): Difference[] {
  const { path, before, after } = difference
  if (after?.kind !== 'file' || (statOf(path)?.ctimeMs ?? 0) <= endedAt) return [difference]
  return before ? [{ path, before, after: { ...after, content: undefined, inode: 0 } }] : []
}

/** Undo leaves the objects that were added to a repository where they are, so they are no change to speak of. */
function withoutLooseObjects(found: Difference[]): Difference[] {
  const added = new Set(found.flatMap(({ path, before }) => (before ? [] : [path])))
  return found.filter(({ path, before }) => before || !isGitObject(path) || added.has(repositoryOf(path) ?? ''))
}
