import { dirname } from 'node:path'
import type { FileChange, TurnChanges } from '../../shared/contract/checkpoints.ts'
import { nameOf } from './disk.ts'
import { repositoryOf } from './repository.ts'
import type { State } from './state.ts'
import type { Change, Turn } from './store/turns.ts'

/** A folder that was added or deleted without being looked into. */
export function isRegenerable({ steps }: Change): boolean {
  const states = steps.flatMap(({ before, after }) => [before ?? [], after ?? []].flat())
  return states.every((state) => state.kind === 'folder' && state.leftOut === 'regenerable')
}

/** Changes as people count them, by path: a repository is one, and a folder counts only if nothing in it does. */
export function groupsOf(changes: Change[]): Map<string, Change[]> {
  const parents = new Set(changes.map(({ path }) => dirname(path)))
  const isImplied = ({ path, steps }: Change): boolean =>
    parents.has(path) && !repositoryOf(path) && steps.every(({ before, after }) => isFolderOrNone(before, after))
  return Map.groupBy(
    changes.filter((change) => !isImplied(change)),
    ({ path }) => repositoryOf(path) ?? path,
  )
}

function isFolderOrNone(before: State | undefined, after: State | undefined): boolean {
  return (!before && after?.kind === 'folder') || (!after && before?.kind === 'folder')
}

export function filesOf({ folder }: Turn, changes: Change[], isWaiting: (change: Change) => boolean): FileChange[] {
  return Array.from(groupsOf(changes), ([path, group]): FileChange => {
    const own = group.find((change) => change.path === path)
    const [before, after] = [own?.steps[0]?.before, own?.steps.at(-1)?.after]
    const kind = (after ?? before)?.kind ?? 'file'
    const isRepository = repositoryOf(path) !== undefined && (!own || kind === 'folder')
    return {
      path,
      name: nameOf(path, folder),
      kind: isRepository ? 'repository' : own && isRegenerable(own) ? 'regenerable' : kind,
      status: own && !before ? 'added' : own && !after ? 'deleted' : 'changed',
      undone: group.every((change) => change.undone),
      skipped: group.find(({ skipped }) => skipped)?.skipped,
      waiting: group.some(isWaiting) || undefined,
    }
  })
}

export function describe(turn: Turn, files: FileChange[], maxFiles: number): TurnChanges {
  const count = (test: (file: FileChange) => unknown): number => files.filter(test).length
  const rank = (file: FileChange): number => (file.waiting ? 0 : file.skipped ? 1 : 2)
  return {
    ...turn,
    counts: {
      added: count(({ status }) => status === 'added'),
      changed: count(({ status }) => status === 'changed'),
      deleted: count(({ status }) => status === 'deleted'),
      undoable: count(({ undone, kind }) => !undone && kind !== 'regenerable'),
      undone: count(({ undone }) => undone),
      skipped: count(({ skipped }) => skipped),
      waiting: count(({ waiting }) => waiting),
    },
    files: files.toSorted((one, other) => rank(one) - rank(other)).slice(0, maxFiles),
  }
}
