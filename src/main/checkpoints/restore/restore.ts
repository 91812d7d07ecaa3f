import { rmSync } from 'node:fs'
import type { Restored } from '../../../shared/contract/checkpoints.ts'
import { fail } from '../../../shared/errors.ts'
import { withLock } from '../../base/locking.ts'
import { isAtOrUnder } from '../../base/paths.ts'
import { tryLock } from '../../storage/process-lock.ts'
import { isDiverted, nameOf, onDisk, statOf } from '../disk.ts'
import { groupsOf, isRegenerable } from '../listing.ts'
import { tellOpenCalls } from '../overlaps.ts'
import { finishAbandonedCalls } from '../record.ts'
import { repositoryOf } from '../repository.ts'
import { isSame } from '../state.ts'
import type { Store } from '../store/store.ts'
import { apply, partialOf } from './apply.ts'
import { chosenOf, type Move, plan } from './plan.ts'
import { stateAt } from './revert.ts'

export type Direction = 'undo' | 'redo'

/** Finishes what a killed process left half done: the record of a tool call, or an undo. */
export async function recover(store: Store): Promise<void> {
  const exists = (rows: string): boolean => store.queries.column(`SELECT 1 FROM ${rows} LIMIT 1`).length > 0
  if (exists('calls')) await store.holding(() => store.inTurn('recovery', () => finishAbandonedCalls(store)))
  if (exists('changes WHERE planned IS NOT NULL')) await alone(store, () => finishPlans(store))
}

/** One restore at a time, in all processes. */
function alone<Value>(store: Store, work: () => Promise<Value>): Promise<Value> {
  return store.holding(() => withLock(() => tryLock(store.lockFile('restore'), 0), work))
}

export async function restore(store: Store, turnId: string, direction: Direction, paths?: string[]): Promise<Restored> {
  await recover(store)
  return alone(store, async () => {
    const { folder } = store.turns.get(turnId)
    const all = store.turns.changes('turn_id = ?', turnId)
    const changes = chosenOf(all, paths).filter((one) => one.undone === (direction === 'redo') && !isRegenerable(one))
    if (changes.length === 0) throw fail('conflict', `checkpoints.errors.nothingTo.${direction}`)
    const needsFolder = changes.some(({ path }) => isAtOrUnder(path, folder))
    if (needsFolder && !statOf(folder)?.isDirectory() && !changes.some(({ path }) => path === folder)) {
      throw fail('not-found', 'checkpoints.errors.folderGone', { folder })
    }

    const moves = await plan(store, changes)
    store.contents.flush()
    store.queries.atomically(() => {
      for (const { change, step, skipped } of moves) if (!skipped) store.turns.save({ ...change, planned: step })
    })
    await carryOut(store, moves)

    const moveAt = new Map(moves.map((move) => [move.change.path, move]))
    const restored: Restored = { files: [], skipped: [] }
    for (const [path, group] of groupsOf(all)) {
      const made = group.flatMap((change) => moveAt.get(change.path) ?? [])
      const worst = made.find(({ skipped }) => skipped && skipped !== 'already') ?? made.find(({ skipped }) => !skipped)
      const { skipped, cause, merged = false } = worst ?? made[0] ?? {}
      const name = nameOf(path, folder)
      if (skipped) restored.skipped.push({ name, reason: skipped, cause })
      else if (worst) restored.files.push({ name, merged })
    }
    return restored
  })
}

async function carryOut(store: Store, moves: Move[]): Promise<void> {
  const { queries, turns } = store
  const startedAt = Date.now()
  await apply(store.contents, moves)
  const made = moves.filter(({ skipped }) => !skipped)
  const repositories = new Set(made.map(({ change }) => repositoryOf(change.path)).filter(Boolean))
  queries.atomically(() => {
    for (const { change, step, skipped } of moves) {
      const rest = { ...change, planned: undefined }
      if (!skipped) turns.save({ ...rest, restored: step, undone: !change.undone, skipped })
      // The files of a repository that needed no change go along with the others.
      else if (skipped === 'already' && repositories.has(repositoryOf(change.path))) {
        const restored = { before: step.before, after: step.before }
        turns.save({ ...rest, restored, undone: !change.undone, skipped: undefined })
      } else turns.save({ ...rest, skipped })
    }
    const undone = made.find(({ change }) => !change.undone)
    if (undone) {
      const later = 'max(?, (SELECT ifnull(max(undone_at), 0) + 1 FROM turns))'
      queries.run(`UPDATE turns SET undone_at = ${later} WHERE id = ?`, startedAt, undone.change.turnId)
    }
    const steps = made.map(({ change, step }) => ({ path: change.path, ...step }))
    tellOpenCalls(store, startedAt, steps)
  })
  store.deps.events.emit('checkpoints.changed', undefined)
}

async function finishPlans(store: Store): Promise<void> {
  const moves = store.turns
    .changes('planned IS NOT NULL')
    .map((change): Move => ({ change, step: change.planned ?? {} }))
  const movedOn = new Set<string | undefined>()
  for (const { change, step } of moves) {
    const { path } = change
    if (!isDiverted(path)) rmSync(onDisk(partialOf(path)), { force: true })
    const current = repositoryOf(path) ? await stateAt(store.contents, path, step.before) : undefined
    if (current?.kind === 'file' && !isSame(current, step.before) && !isSame(current, step.after)) {
      movedOn.add(repositoryOf(path))
    }
  }
  for (const move of moves) if (movedOn.has(repositoryOf(move.change.path))) move.skipped = 'conflict'
  if (moves.length > 0) await carryOut(store, moves)
}
