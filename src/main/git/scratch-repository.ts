// libgit2 reads and writes an object in a tenth of isomorphic-git's time, so it does the jobs that span a whole
// history. It is a native module: import this file only when such a job starts.
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Repository, type Tree as GitTree, type TreeBuilder } from '@napi-rs/simple-git'
import { fail, tryOr } from '../../shared/errors.ts'
import { type Entry, MODE, type Objects, type Tree } from './objects.ts'
import { isFolder, sameEntry } from './trees.ts'

/** What a version has at some paths. A path that it lacks is left out. */
export type EntriesAt = (commit: string) => Map<string, Entry>

export interface ScratchRepository {
  /** A folder that is removed afterwards. */
  dir: string
  repo: Repository
  objects: Objects
  /** Follows paths through many versions. A folder that is the same as in the version last asked for is not read. */
  follow(paths: string[]): EntriesAt
}

/**
 * Makes an empty repository that borrows the objects of `gitDir`. libgit2 never opens `gitDir` itself, where it would
 * obey the settings, and refuse a folder that another user owns.
 */
export async function withScratchRepository<Value>(
  gitDir: string | undefined,
  work: (scratch: ScratchRepository) => Promise<Value>,
): Promise<Value> {
  const dir = await mkdtemp(join(tmpdir(), 'prentice-git-'))
  let repo: Repository | undefined
  try {
    const own = join(dir, 'scratch.git')
    Repository.initBare(own).dispose()
    if (gitDir) await writeFile(join(own, 'objects/info/alternates'), join(gitDir, 'objects'))
    repo = new Repository(own)
    return await work({ dir, repo, ...readerOf(repo, gitDir ?? own) })
  } finally {
    repo?.dispose()
    await rm(dir, { recursive: true, force: true, maxRetries: 3 })
  }
}

function entryIn(builder: TreeBuilder, name: string): Entry | undefined {
  const found = builder.get(name)
  return found ? { mode: found.filemode.toString(8).padStart(6, '0'), oid: found.oid } : undefined
}

/** Asking for names costs a third of listing them. Nothing if the tree has a name that `like` lacks. */
function entriesLike(builder: TreeBuilder, like: Tree | undefined): Tree | undefined {
  if (!like || like.size < builder.len()) return undefined
  const entries: Tree = new Map()
  for (const name of like.keys()) {
    const entry = entryIn(builder, name)
    if (entry) entries.set(name, entry)
  }
  return entries.size === builder.len() ? entries : undefined
}

function readerOf(repo: Repository, folder: string): Pick<ScratchRepository, 'objects' | 'follow'> {
  function found<Value>(oid: string, find: () => Value | null): Value {
    const value = tryOr(find, null)
    if (value === null) throw fail('failed', 'gate.errors.objectMissing', { oid, folder })
    return value
  }

  /** Only a builder tells an entry's mode. The garbage collector does not know its size, so it is emptied after use. */
  function inTree<Value>(oid: string, read: (builder: TreeBuilder, tree: GitTree) => Value): Value {
    const tree = found(oid, () => repo.findTree(oid))
    const builder = repo.treebuilder(tree)
    try {
      return read(builder, tree)
    } finally {
      builder.clear()
    }
  }

  function allEntries(builder: TreeBuilder, tree: GitTree): Tree {
    const entries: Tree = new Map()
    for (const entry of tree.entries()) {
      const name = tryOr(() => entry.name(), undefined)
      if (name !== undefined) entries.set(name, entryIn(builder, name) as Entry)
      else {
        // A builder cannot be asked for a name that is not UTF-8.
        const isTree = repo.findTree(entry.id()) !== null
        entries.set(entry.nameBytes().toString(), { mode: isTree ? MODE.folder : MODE.file, oid: entry.id() })
      }
    }
    return entries
  }

  type Found = [path: string, entry: Entry][]
  function follower(paths: [path: string, names: string[]][]): (entry: Entry | undefined) => Found {
    const groups = Map.groupBy(paths, ([, names]) => names[0])
    const children = [...groups].flatMap(([name, group]) =>
      name === undefined ? [] : { name, follow: follower(group.map(([path, names]) => [path, names.slice(1)])) },
    )
    let last: { entry?: Entry; found: Found } = { found: [] }
    return (entry) => {
      if (!entry) return []
      if (sameEntry(entry, last.entry)) return last.found
      const own: Found = groups.get(undefined)?.map(([path]) => [path, entry]) ?? []
      const inner =
        children.length > 0 && isFolder(entry)
          ? inTree(entry.oid, (builder) => children.flatMap(({ name, follow }) => follow(entryIn(builder, name))))
          : []
      last = { entry, found: [...own, ...inner] }
      return last.found
    }
  }

  return {
    follow(paths) {
      const follow = follower(paths.map((path) => [path, path.split('/').filter(Boolean)]))
      return (commit) =>
        new Map(follow({ mode: MODE.folder, oid: found(commit, () => repo.findCommit(commit)).treeId() }))
    },
    objects: {
      blob: async (oid) => found(oid, () => repo.findBlob(oid)).content(),
      tree: async (oid, like) =>
        inTree(oid, (builder, tree) => entriesLike(builder, like) ?? allEntries(builder, tree)),
      async commit(oid) {
        const commit = found(oid, () => repo.findCommit(oid))
        return {
          tree: commit.treeId(),
          parents: Array.from({ length: commit.parentCount() }, (_, at) => commit.parentId(at)),
          author: commit
            .headerFieldBytes('author')
            .toString()
            .replace(/ ?<[^<]*$/, ''),
          time: new Date(tryOr(() => commit.time().getTime(), 0) || 0),
          message: commit.messageBytes().toString().replaceAll('\r', ''),
        }
      },
    },
  }
}
