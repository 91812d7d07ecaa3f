import { join } from 'node:path'
import type { SkipReason } from '../../../shared/contract/checkpoints.ts'
import { messageOf } from '../../../shared/errors.ts'
import { createPacer } from '../../base/slices.ts'
import { foldersAbove, namesIn, statOf } from '../disk.ts'
import { isGitObject, repositoryOf } from '../repository.ts'
import { isSame, type Step } from '../state.ts'
import type { Store } from '../store/store.ts'
import { type Change, stepsInForce } from '../store/turns.ts'
import { revert, stateAt } from './revert.ts'

/** What Undo or Redo does to one path. */
export interface Move {
  change: Change
  step: Step
  merged?: boolean
  skipped?: SkipReason
  cause?: string
}

/** Works out what reversing these changes would do, and touches none of the user's files. */
export async function plan(store: Store, changes: Change[]): Promise<Move[]> {
  const pace = createPacer()
  const moves: Move[] = []
  for (const change of changes) {
    await pace()
    moves.push(await moveFor(store, change))
  }
  const all = []
  for (const [repository, group] of Map.groupBy(moves, ({ change }) => repositoryOf(change.path))) {
    all.push(repository ? await asOneRepository(store, repository, group) : group)
  }
  return all.flat()
}

async function moveFor({ contents }: Store, change: Change): Promise<Move> {
  const steps = stepsInForce(change)
  try {
    const current = await stateAt(contents, change.path, steps.at(-1)?.after)
    const { state, merged, problem } = revert(contents, change.path, current, steps)
    const skipped = problem ?? (isSame(current, state) ? 'already' : undefined)
    return { change, step: { before: current, after: state }, merged, skipped }
  } catch (error) {
    return { change, step: {}, skipped: 'failed', cause: messageOf(error) }
  }
}

/** Half of a repository's state, or one merged by lines, may be a broken repository. */
async function asOneRepository(store: Store, repository: string, group: Move[]): Promise<Move[]> {
  const top = group.find(({ change }) => change.path === repository)
  const isRemoved = top?.step.before?.kind === 'folder' && top.step.after?.kind !== 'folder' && !top.skipped
  const known = new Set(group.map(({ change }) => change.path))
  const strays = isRemoved ? pathsUnder(repository).filter((path) => !known.has(path)) : []
  const problem = group.find(({ skipped }) => skipped && skipped !== 'already')
  const hasMovedOn =
    group.some(({ merged, change }) => merged && stepsInForce(change).length === 1) ||
    strays.some((path) => !isGitObject(path) && !statOf(path)?.isDirectory()) ||
    // Made anew since it was deleted, or deleted since it was changed.
    (top ? top.skipped === 'already' && Boolean(top.step.before) : !statOf(repository))
  if (problem || hasMovedOn) {
    const isAllDone = group.every(({ skipped }) => skipped === 'already')
    const skipped = isAllDone ? 'already' : (problem?.skipped ?? 'conflict')
    return group.map((move) => ({ ...move, skipped, cause: problem?.cause }))
  }
  if (!top || !isRemoved) {
    return group.map((move) =>
      isGitObject(move.change.path) && !move.step.after ? { ...move, skipped: 'already' } : move,
    )
  }
  // Objects that undone commits left behind go with the repository, and come back with it.
  const { turnId, undone } = top.change
  for (const path of strays) {
    const step = { before: await stateAt(store.contents, path) }
    if (step.before?.kind === 'file' && !step.before.content) continue
    group.push({ change: { turnId, path, steps: [{ after: step.before }], undone, told: undone }, step })
  }
  return group
}

function pathsUnder(folder: string): string[] {
  return namesIn(folder).flatMap((name) => {
    const path = join(folder, name)
    return statOf(path)?.isDirectory() ? [path, ...pathsUnder(path)] : [path]
  })
}

/** The changes at or under the chosen paths, with the folders that they lie in and all of their repositories. */
export function chosenOf(changes: Change[], paths: string[] | undefined): Change[] {
  if (!paths) return changes
  const chosen = new Set(paths.map((path) => repositoryOf(path) ?? path))
  const above = new Set(paths.flatMap(foldersAbove))
  const isChosen = (path: string): boolean => [path, ...foldersAbove(path)].some((place) => chosen.has(place))
  const direct = changes.filter(({ path }) => isChosen(path))
  return direct.length === 0 ? [] : changes.filter(({ path }) => above.has(path) || isChosen(path))
}
