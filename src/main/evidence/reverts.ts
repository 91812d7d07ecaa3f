import { createPacer } from '../base/slices.ts'
import { contentOf } from '../diff/file-diff.ts'
import type { Entry, Objects } from '../git/objects.ts'
import { snapshotOf } from '../git/trees.ts'
import { textOf } from '../text/decode.ts'

/**
 * The positions of the later commits that revert any of the change at `position`, by an undo, a rollback or an edit:
 * they remove a line that it added, or bring back one that it removed. `commits` is oldest first.
 */
export async function revertsOf(objects: Objects, commits: string[], position: number): Promise<number[]> {
  async function linesOf(entry: Entry | undefined): Promise<Set<string>> {
    const text = textOf(await contentOf(objects, entry))
    return new Set(text === undefined ? entry && [entry.oid] : text.split(/\r?\n/))
  }
  async function* changesAt(at: number, paths?: Map<string, unknown>) {
    const [from, to] = [await snapshotOf(objects, commits[at - 1] ?? ''), await snapshotOf(objects, commits[at] ?? '')]
    for (const { path, before, after } of await from.diffTo(to)) {
      if (paths && !paths.has(path)) continue
      const [old, now] = [await linesOf(before), await linesOf(after)]
      yield { path, added: now.difference(old), removed: old.difference(now) }
    }
  }

  const own = new Map((await Array.fromAsync(changesAt(position))).map((change) => [change.path, change]))
  const pace = createPacer()
  const found = []
  for (let at = position + 1; at < commits.length; at++) {
    await pace()
    for await (const { path, added, removed } of changesAt(at, own)) {
      const change = own.get(path)
      if (!change || (removed.isDisjointFrom(change.added) && added.isDisjointFrom(change.removed))) continue
      found.push(at)
      break
    }
  }
  return found
}
