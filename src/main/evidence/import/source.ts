import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fail } from '../../../shared/errors.ts'
import { diskEdits } from '../../agents/repository/disk-edits.ts'
import type { Repository } from '../../agents/repository/repository.ts'
import { readIfThere, statIfThere } from '../../git/files.ts'
import { readHead } from '../../git/refs.ts'
import { addBlob, APP_AUTHOR, MODE, type NewBlobs, type Objects, overlay } from '../../git/objects.ts'
import { type ScratchRepository, withScratchRepository } from '../../git/scratch-repository.ts'
import { type Delta, EMPTY_TREE, resultOf, Snapshot, snapshotOf } from '../../git/trees.ts'
import { walk } from '../../sources/walk.ts'
import { isRemote, parseAddress } from '../../sources/address.ts'
import { cloneInto } from '../../sources/clone.ts'
import { existingPath } from '../../sources/source.ts'
import { byteMeter, isClutter } from '../../sources/source-files.ts'
import type { EvidenceDeps } from '../deps.ts'
import { assertSafeToUnpack, withSafeNames } from './guards.ts'
import { topLevelName } from './rules.ts'

/** A stranger's repository. Only its objects are imported: never its configuration, hooks or checked-out files. */
export interface Source {
  address: string
  objects: Objects
  /** Where the copy is written. */
  scratch: ScratchRepository
  /** Whether `objects` are in a repository, from which `scratch` borrows them. Otherwise they are in memory. */
  isRepository: boolean
  head: string
  /** Commits whose parents a shallow clone does not have. */
  shallow: string[]
  /** The files in a local folder that differ from its last commit, among those that an import copies. */
  uncommitted: string[]
  signal: AbortSignal
}

export async function withSource<Value>(
  deps: EvidenceDeps,
  given: string,
  signal: AbortSignal,
  read: (source: Source) => Promise<Value>,
): Promise<Value> {
  const clone = await mkdtemp(join(tmpdir(), 'prentice-import-'))
  try {
    const remote = isRemote(given)
    const address = remote ? parseAddress(given).text : await existingPath(deps, given, undefined)
    if (remote) await cloneInto(deps, given, clone, { signal })
    const folder = remote ? clone : address
    if (!statIfThere(folder)?.isDirectory()) throw fail('invalid', 'evidence.errors.notAnAgent', { source: address })
    // A bare repository is its own git folder.
    for (const gitDir of [join(folder, '.git'), folder]) {
      const head = statIfThere(join(gitDir, 'HEAD'))?.isFile() && readHead(gitDir)?.commit
      if (!head) continue
      const shallow = readIfThere(join(gitDir, 'shallow'))?.toString().split('\n') ?? []
      await assertSafeToUnpack(address, gitDir, signal)
      return await withScratchRepository(gitDir, async (scratch) => {
        const objects = withSafeNames(scratch.objects)
        const isCheckout = !remote && gitDir !== folder
        const uncommitted = isCheckout ? await uncommittedIn({ id: '', dir: folder, gitDir, objects }, head) : []
        return read({ address, objects, scratch, isRepository: true, head, shallow, uncommitted, signal })
      })
    }
    return await withScratchRepository(undefined, async (scratch) => read(await plainFolder(address, scratch, signal)))
  } finally {
    await rm(clone, { recursive: true, force: true, maxRetries: 3 })
  }
}

async function uncommittedIn(repo: Repository, head: string): Promise<string[]> {
  const files = await snapshotOf(repo.objects, head)
  const names = [...(await readdir(repo.dir)), ...(await files.children(files.root)).keys()]
  return (await diskEdits(repo, files, names.filter(topLevelName))).map(({ path }) => path)
}

/** A folder with no history, as a repository of one commit. */
async function plainFolder(address: string, scratch: ScratchRepository, signal: AbortSignal): Promise<Source> {
  const nothing = scratch.objects
  const blobs: NewBlobs = new Map()
  const count = byteMeter(address)
  const files: Delta[] = []
  // A file that an import excludes is listed by name, as a link is, and never opened.
  const nameOnly = (path: string): void =>
    void files.push({ path, after: { mode: MODE.link, oid: addBlob(blobs, Buffer.alloc(0)) } })
  const skip = (name: string, path: string): boolean => {
    const isExcluded = name === path && !topLevelName(name)
    if (isExcluded && !isClutter(name)) nameOnly(path)
    return isExcluded || isClutter(name)
  }
  for await (const { path, stats } of walk(address, skip)) {
    signal.throwIfAborted()
    count(Number(stats.size) + path.length)
    if (stats.isSymbolicLink()) nameOnly(path)
    else {
      const oid = addBlob(blobs, await readFile(join(address, path)))
      files.push({ path, after: { mode: Number(stats.mode) & 0o100 ? MODE.program : MODE.file, oid } })
    }
  }
  const { objects, root } = await resultOf(new Snapshot(nothing, EMPTY_TREE), files, overlay(nothing, { blobs }))
  const message = 'chore(agent): Import the agent'
  const commit = { tree: root.oid, parents: [], author: APP_AUTHOR, time: new Date(), message }
  return {
    address,
    objects: withSafeNames({ ...objects, commit: async () => commit }),
    scratch,
    isRepository: false,
    head: root.oid,
    shallow: [],
    uncommitted: [],
    signal,
  }
}
