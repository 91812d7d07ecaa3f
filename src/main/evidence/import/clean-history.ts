import { fail } from '../../../shared/errors.ts'
import { createPacer } from '../../base/slices.ts'
import { type Batch, createBatch } from '../../git/library.ts'
import type { Commit } from '../../git/objects.ts'
import { createTreeCleaner } from './clean-trees.ts'
import { withoutKeys } from '../../text/keys.ts'
import type { Source } from './source.ts'

const MAX_VERSIONS = 100_000
const MAX_SUBJECT_LENGTH = 2000

export interface CleanHistory {
  batch: Batch
  head: string
  tree: string
  versions: number
  leftBehind: string[]
}

/**
 * Rewrites an imported history, so that no version that a rollback or a bisection could reach holds a key or an
 * excluded file. Of each message only the subject stays: its trailers would claim that the new owner approved the
 * change.
 */
export async function cleanHistory(source: Source): Promise<CleanHistory> {
  const batch = createBatch()
  const clean = createTreeCleaner(source, batch)
  const pace = createPacer(source.signal)
  const leftBehind: string[] = []
  const newestFirst: Commit[] = []
  for (let oid: string | undefined = source.head; oid; ) {
    if (newestFirst.length === MAX_VERSIONS)
      throw fail('invalid', 'evidence.errors.tooManyVersions', { source: source.address, limit: MAX_VERSIONS })
    const commit: Commit = await source.objects.commit(oid)
    if (![commit.tree, ...commit.parents].every((id) => /^[0-9a-f]{40}$/.test(id))) {
      throw fail('invalid', 'evidence.errors.notAnAgent', { source: source.address })
    }
    const tree = await clean(commit.tree, oid === source.head ? leftBehind : undefined)
    newestFirst.push({ ...commit, tree, message: commit.message.slice(0, MAX_SUBJECT_LENGTH) })
    oid = source.shallow.includes(oid) ? undefined : commit.parents[0]
  }

  const history = { batch, head: '', tree: '', versions: 0, leftBehind }
  for (const { tree, author, time, message } of newestFirst.reverse()) {
    if (tree === history.tree) continue
    await pace()
    history.head = await batch.addCommit({
      tree,
      parents: history.head ? [history.head] : [],
      author: author.replace(/[<>\p{Cc}]/gu, '').trim() || 'Unknown',
      time: time.getTime() > 0 ? time : new Date(0),
      message: withoutKeys(message)
        .trim()
        .split('\n', 1)
        .join('')
        .replace(/\p{Cc}/gu, ''),
    })
    history.tree = tree
    history.versions++
  }
  return history
}
