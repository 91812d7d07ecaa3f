import { readFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { tryOr } from '../../../shared/errors.ts'
import { realPathOf } from '../../base/paths.ts'
import { type Repository, repositoryOf } from '../../git/repository-layout.ts'
import { isDiverted, statOf } from '../disk.ts'
import { isCopied, type Step } from '../state.ts'
import type { Store } from '../store/store.ts'
import { UNREVIEWED } from '../store/turns.ts'

/**
 * Tests whether a new file in another worktree of a turn's repository is only a copy of the one that the owner already
 * has, as `git worktree add` makes. That needs no review, unless the original waits for one or was `changed` too.
 */
export function checkoutTest(
  { contents, turns, deps }: Store,
  folder: string,
  changed: { path: string }[],
): (path: string, step: Step) => boolean {
  const repositoryAround = (place: string): Repository | undefined => repositoryOf(place, realPathOf(deps.userHome))
  let changedPaths: Set<string> | undefined
  return (path, { before, after }) =>
    tryOr(() => {
      if (before || !isCopied(after)) return false
      const [own, other] = [repositoryAround(folder), repositoryAround(dirname(path))]
      if (!own || other?.commonDir !== own.commonDir || other.root === own.root) return false
      const original = join(own.root, relative(other.root, path))
      changedPaths ??= new Set(changed.map((one) => one.path))
      if (changedPaths.has(original) || turns.changes(`${UNREVIEWED} AND path = ?`, original).length > 0) return false
      const stats = isDiverted(original) ? undefined : statOf(original)
      return (
        stats?.isFile() === true &&
        Number(stats.size) === after.size &&
        readFileSync(original).equals(contents.read(after.content))
      )
    }, false)
}
