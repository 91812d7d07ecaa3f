import { fail } from '../../../shared/errors.ts'
import { createPacer } from '../../base/slices.ts'
import type { Commit } from '../../git/objects.ts'
import { type Packs, writePacks } from '../../git/pack-writer.ts'
import { createTreeCleaner } from './clean-trees.ts'
import { withoutKeys } from '../../text/keys.ts'
import type { Run } from '../run.ts'
import type { Source } from './source.ts'

const MAX_VERSIONS = 100_000
const MAX_SUBJECT_LENGTH = 2000
const VERSIONS_PER_REPORT = 100

export interface CleanHistory {
  packs: Packs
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
export async function cleanHistory(source: Source, onProgress: Run['onProgress']): Promise<CleanHistory> {
  const commits = await mainLineOf(source)
  const history = { head: '', tree: '', versions: 0, leftBehind: [] }
  const packs = await writePacks(source.scratch, async (writer) => {
    const clean = createTreeCleaner(source, writer)
    await clean((commits.at(-1) as Commit).tree, history.leftBehind)
    for (const [done, commit] of commits.entries()) {
      if (done > 0 && done % VERSIONS_PER_REPORT === 0) onProgress({ done, total: commits.length })
      const tree = await clean(commit.tree)
      if (tree === history.tree) continue
      const parents = history.head ? [history.head] : []
      history.head = await writer.addCommit({ ...commit, tree, parents })
      history.tree = tree
      history.versions++
    }
  })
  return { ...history, packs }
}

/** Oldest first, by first parents. */
async function mainLineOf({ objects, head, shallow, address, signal }: Source): Promise<Commit[]> {
  const pace = createPacer(signal)
  const commits: Commit[] = []
  for (let oid: string | undefined = head; oid; ) {
    if (commits.length === MAX_VERSIONS)
      throw fail('invalid', 'evidence.errors.tooManyVersions', { source: address, limit: MAX_VERSIONS })
    await pace()
    const commit: Commit = await objects.commit(oid)
    commits.push({ ...commit, ...cleanDetails(commit) })
    oid = shallow.includes(oid) ? undefined : commit.parents[0]
  }
  return commits.reverse()
}

function cleanDetails({ author, time, message }: Commit): Pick<Commit, 'author' | 'time' | 'message'> {
  const name = author.replace(/[<>\p{Cc}]/gu, '').trim()
  const [subject = ''] = withoutKeys(message.slice(0, MAX_SUBJECT_LENGTH)).trim().split('\n', 1)
  return {
    // Git takes these characters off the ends of a name, and refuses one that is then empty.
    author: /[^\s.,:;"'\\]/.test(name) ? name : 'Unknown',
    time: time.getTime() > 0 ? time : new Date(0),
    message: subject.replace(/\p{Cc}/gu, ''),
  }
}
