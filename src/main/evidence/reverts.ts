import { createPacer } from '../base/slices.ts'
import { contentOf } from '../diff/file-diff.ts'
import type { Entry, Objects } from '../git/objects.ts'
import type { ScratchRepository } from '../git/scratch-repository.ts'
import { type Delta, isFolder, sameEntry, snapshotOf } from '../git/trees.ts'
import { textOf } from '../text/decode.ts'

/**
 * The positions of the later commits that revert any of the change at `position`, by an undo, a rollback or an edit:
 * they remove a line that it added, or bring back one that it removed. `commits` is oldest first.
 */
export async function revertsOf(
  { objects, follow }: ScratchRepository,
  commits: string[],
  position: number,
): Promise<number[]> {
  const [parent = '', commit = '', ...later] = commits.slice(position - 1)
  const own = new Map<string, LineChanges>()
  const pace = createPacer()
  for (const delta of await (await snapshotOf(objects, parent)).diffTo(await snapshotOf(objects, commit))) {
    await pace()
    own.set(delta.path, await lineChanges(objects, delta))
  }

  async function isReverted(from: Map<string, Entry>, to: Map<string, Entry>): Promise<boolean> {
    for (const [path, change] of own) {
      const [before, after] = [from.get(path), to.get(path)]
      if (sameEntry(before, after)) continue
      const { added, removed } = await lineChanges(objects, { path, before, after })
      if (!removed.isDisjointFrom(change.added) || !added.isDisjointFrom(change.removed)) return true
    }
    return false
  }

  const entriesAt = follow([...own.keys()])
  const found = []
  let before = entriesAt(commit)
  for (const [index, next] of later.entries()) {
    await pace()
    const after = entriesAt(next)
    if (await isReverted(before, after)) found.push(position + 1 + index)
    before = after
  }
  return found
}

interface LineChanges {
  added: Set<string>
  removed: Set<string>
}

async function lineChanges(objects: Objects, { before, after }: Delta): Promise<LineChanges> {
  async function linesOf(entry: Entry | undefined): Promise<Set<string>> {
    if (!entry || isFolder(entry)) return new Set()
    return new Set(textOf(await contentOf(objects, entry))?.split(/\r?\n/) ?? [entry.oid])
  }
  const [old, now] = [await linesOf(before), await linesOf(after)]
  return { added: now.difference(old), removed: old.difference(now) }
}
