// All use of isomorphic-git on an agent's repository. It is slow to load, so nothing that runs at start imports this.
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { inflateSync } from 'node:zlib'
import * as git from 'isomorphic-git'
import { codeOf, fail, tryOr } from '../../shared/errors.ts'
import { createPacer } from '../base/slices.ts'
import { flushFiles, readIfThere, replaceFile } from './files.ts'
import { type InMemoryObjects, type Commit, COMMIT_EMAIL, MODE, type Objects, type Tree } from './objects.ts'
import type { Head } from './refs.ts'

const PACKS_KEPT_MS = 2000
const ENTRY_TYPES: Record<string, git.TreeEntry['type']> = { [MODE.folder]: 'tree', [MODE.submodule]: 'commit' }

type Methods = Record<string, (path: string, value: never) => unknown>

/** The library's `fs`, from the methods that a job needs. They are synchronous, which for small files is far quicker. */
function fsOf(methods: Methods): git.PromiseFsClient {
  const names = 'readFile writeFile unlink readdir mkdir rmdir stat lstat readlink symlink'.split(' ')
  const promised = names.map((name) => [name, async (path: string, value: never) => methods[name]?.(path, value)])
  return { promises: Object.fromEntries(promised) }
}

const READING: Methods = {
  // The library calls this with no path, on every call, to see whether it gets a promise.
  readFile: (path, options) => path && readFileSync(path, options),
  readdir: (path) => readdirSync(path),
  stat: (path) => statSync(path),
}

export function readObjects(gitdir: string): Objects {
  const fs = fsOf(READING)
  // The library keeps whole packs in its cache, so the cache is let go between jobs.
  let cache = {}
  const idle = setTimeout(() => (cache = {}), PACKS_KEPT_MS).unref()

  async function read<Value>(
    oid: string,
    ask: (where: Parameters<typeof git.readBlob>[0]) => Promise<Value>,
  ): Promise<Value> {
    try {
      return await ask({ fs, gitdir, oid, cache })
    } catch (error) {
      if (error instanceof git.Errors.UnsafeFilepathError)
        throw fail('invalid', 'gate.errors.badName', { name: error.data.filepath })
      if (/^E[A-Z]+$/.test(codeOf(error) ?? '')) throw error
      throw fail('failed', 'gate.errors.objectMissing', { oid, folder: gitdir })
    } finally {
      idle.refresh()
    }
  }

  return {
    blob: async (oid) => Buffer.from((await read(oid, git.readBlob)).blob),
    async tree(id) {
      const { tree } = await read(id, git.readTree)
      return new Map(tree.map(({ path, mode, oid }) => [path, { mode, oid }]))
    },
    commit: (oid) =>
      read(oid, async (where) => {
        const { tree, parent, author, committer, message } = (await git.readCommit(where)).commit
        const time = new Date(new Date(committer.timestamp * 1000).getTime() || 0)
        return { tree, parents: parent, author: author.name, time, message }
      }),
  }
}

/** New objects. They stay in memory until `save`, so a commit's id can be journalled before anything is written. */
export interface Batch {
  held: Required<InMemoryObjects>
  addBlob(bytes: Buffer): Promise<string>
  addTree(tree: Tree): Promise<string>
  addCommit(commit: Commit): Promise<string>
  save(gitDir: string): Promise<void>
}

export function createBatch(): Batch {
  const files = new Map<string, Buffer>()
  const held: Batch['held'] = { blobs: new Map(), trees: new Map(), commits: new Map() }
  const missing = Object.assign(new Error('Not in the batch'), { code: 'ENOENT' })
  const fs = fsOf({ stat: () => Promise.reject(missing), writeFile: (path, bytes) => files.set(path, bytes) })
  const where = { fs, gitdir: '.' }
  const hold = <Value>(objects: Map<string, Value>, value: Value, oid: string): string => {
    objects.set(oid, value)
    return oid
  }
  return {
    held,
    addBlob: async (blob) => hold(held.blobs, blob, await git.writeBlob({ ...where, blob })),
    async addTree(tree) {
      const entries = Array.from(tree, ([path, { mode, oid }]) => ({
        path,
        mode,
        oid,
        type: ENTRY_TYPES[mode] ?? 'blob',
      }))
      return hold(held.trees, tree, await git.writeTree({ ...where, tree: entries }))
    },
    async addCommit(commit) {
      const { tree, parents: parent, author: name, time, message } = commit
      const author = {
        name,
        email: COMMIT_EMAIL,
        timestamp: Math.floor(time.getTime() / 1000),
        timezoneOffset: 0,
      }
      const oid = await git.writeCommit({ ...where, commit: { tree, parent, author, committer: author, message } })
      return hold(held.commits, commit, oid)
    },
    async save(gitDir) {
      const pace = createPacer()
      const written = []
      for (const [path, bytes] of files) {
        await pace()
        const file = join(gitDir, path)
        if (isIntact(readIfThere(file))) continue
        replaceFile(gitDir, file, bytes, { flush: false })
        written.push(file)
      }
      await flushFiles(written)
    },
  }
}

/** A crash can leave an object's file empty or cut short. */
function isIntact(stored: Buffer | undefined): boolean {
  return tryOr(() => stored !== undefined && inflateSync(stored).length > 0, false)
}

/** By default isomorphic-git writes a ref in place and without a flush, so a crash could leave the branch empty. */
const durableFs = (gitDir: string): git.PromiseFsClient =>
  fsOf({ ...READING, writeFile: (path, bytes) => replaceFile(gitDir, path, bytes) })

export function writeRef(gitdir: string, ref: string, commit: string): Promise<void> {
  return git.writeRef({ fs: durableFs(gitdir), gitdir, ref, value: commit, force: true })
}

export async function writeHead(gitdir: string, { ref, commit }: Head): Promise<void> {
  await writeRef(gitdir, ref, commit)
  if (ref === 'HEAD') return
  await git.writeRef({ fs: durableFs(gitdir), gitdir, ref: 'HEAD', value: ref, symbolic: true, force: true })
}
