import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Repository, Signature, type Tree as GitTree } from '@napi-rs/simple-git'
import { flushFiles, replaceFile } from './files.ts'
import { type Commit, COMMIT_EMAIL, type Tree } from './objects.ts'
import type { ScratchRepository } from './scratch-repository.ts'

/** libgit2 cannot be stopped while it makes a pack, and this many take it under a second. */
const COMMITS_IN_A_PACK = 1000
const BRANCH = 'refs/heads/main'

/** The files of a repository's `objects/pack`, by name. */
export type Packs = Map<string, Buffer>

/** Writes one line of commits. Their trees may name any object that the scratch repository borrows. */
export interface PackWriter {
  addBlob(bytes: Buffer): string
  addTree(tree: Tree): string
  /** As `addTree` with the entries of a stored tree, but quicker. The id differs if that one is out of order. */
  copyTree(oid: string): string
  addCommit(commit: Commit): Promise<string>
}

/** Packs exactly the objects that the last commit reaches. Another thread does that while `write` goes on. */
export async function writePacks(
  { dir, repo }: ScratchRepository,
  write: (writer: PackWriter) => Promise<void>,
): Promise<Packs> {
  // The library makes a pack only to push it.
  const target = join(dir, 'packed.git')
  Repository.initBare(target).dispose()
  // Each object is then compared with one other, not ten. That saves a quarter of the time, for a slightly larger pack.
  repo.config().setNumber('pack.windowMemory', 1)
  const unpacked: string[] = []
  let packing = Promise.resolve()
  async function startPack(): Promise<void> {
    await packing
    const head = unpacked.splice(0).at(-1)
    if (!head) return
    repo.reference(BRANCH, head, true, '')
    packing = repo.remoteAnonymous(target).pushAsync([BRANCH])
    // A failure is thrown when the pack is next waited for.
    packing.catch(() => undefined)
  }
  const stored = (oid: string): GitTree => repo.findTree(oid) as GitTree
  function writeTree(start: GitTree | undefined, entries: Tree): string {
    const builder = repo.treebuilder(start)
    for (const [name, { mode, oid }] of entries) builder.insert(name, oid, Number.parseInt(mode, 8))
    const oid = builder.write()
    builder.clear()
    return oid
  }

  try {
    await write({
      addBlob: (bytes) => repo.blob(bytes),
      addTree: (tree) => writeTree(undefined, tree),
      copyTree: (oid) => writeTree(stored(oid), new Map()),
      async addCommit({ tree, parents, author, time, message }) {
        const signature = new Signature(author, COMMIT_EMAIL, time)
        const oid = repo.commit(null, signature, signature, `${message}\n`, stored(tree), parents)
        if (unpacked.push(oid) === COMMITS_IN_A_PACK) await startPack()
        return oid
      },
    })
    await startPack()
    await packing
  } finally {
    // Until then, that thread has the folder in use.
    await Promise.allSettled([packing])
  }
  const packs: Packs = new Map()
  const folder = join(target, 'objects/pack')
  for (const name of await readdir(folder)) packs.set(name, await readFile(join(folder, name)))
  return packs
}

export async function savePacks(gitDir: string, packs: Packs): Promise<void> {
  const fileOf = (name: string): string => join(gitDir, 'objects/pack', name)
  for (const [name, bytes] of packs) replaceFile(gitDir, fileOf(name), bytes, { flush: false })
  await flushFiles([...packs.keys()].map(fileOf))
}
