import { dirname, join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { lazy } from '../../base/lazy.ts'
import { createPacer } from '../../base/slices.ts'
import { WELL_KNOWN } from '../paths.ts'
import { readIfThere, replaceFile } from '../../git/files.ts'
import { type InMemoryObjects, type Commit, type Entry, type Objects, overlay, type Tree } from '../../git/objects.ts'
import { isFolder, isRegular } from '../../git/trees.ts'

export interface Repository {
  id: string
  dir: string
  gitDir: string
  objects: Objects
}

export interface CachedRepository extends Repository {
  /** What `.git` holds now. `objects` may answer from the cache. */
  stored: Objects
  /** Caches this version's folders and the files that a request needs, so that a start need not load isomorphic-git. */
  cacheVersion(commit: string, known?: InMemoryObjects): Promise<void>
  /** Throws if `.git` has lost any object that `cacheVersion` caches. The cache would hide the loss. */
  verify(commit: string): Promise<unknown>
}

/** Windows has no executable bit, so there a file keeps the mode that git recorded. */
export const HAS_FILE_MODES: boolean = process.platform !== 'win32'

interface CacheFile {
  commits: [string, Commit][]
  trees: [string, [string, Entry][]][]
  blobs: [oid: string, base64: string][]
}

export function openRepository(id: string, dir: string, cacheFile: string): CachedRepository {
  const gitDir = join(dir, '.git')
  const library = lazy(async () => (await import('../../git/library.ts')).readObjects(gitDir))
  const stored: Objects = {
    blob: async (oid) => (await library()).blob(oid),
    tree: async (oid) => (await library()).tree(oid),
    commit: async (oid) => (await library()).commit(oid),
  }
  // Objects never change, so a cache of another version is never wrong, only less complete.
  const held = readCache(cacheFile)
  const objects = overlay(stored, held)
  return {
    id,
    dir,
    gitDir,
    objects,
    stored,
    verify: (commit) => objectsToCache(stored, commit),
    async cacheVersion(commit, known = {}) {
      if (held.commits?.has(commit)) return
      try {
        const fresh = await objectsToCache(overlay(objects, known), commit)
        Object.assign(held, fresh)
        writeCache(cacheFile, fresh)
      } catch {
        // A damaged object is reported where it is needed, and an agent must still run when the disk is full.
      }
    },
  }
}

async function objectsToCache(objects: Objects, commit: string): Promise<Required<InMemoryObjects>> {
  const head = await objects.commit(commit)
  const held: Required<InMemoryObjects> = { commits: new Map([[commit, head]]), trees: new Map(), blobs: new Map() }
  const pace = createPacer()
  const folders = [{ prefix: '', oid: head.tree }]
  for (const { prefix, oid } of folders) {
    await pace()
    const tree = await objects.tree(oid)
    held.trees.set(oid, tree)
    for (const [name, entry] of tree) {
      if (isFolder(entry)) folders.push({ prefix: `${prefix}${name}/`, oid: entry.oid })
      else if (isRegular(entry) && (prefix.startsWith('memory/') || WELL_KNOWN.includes(prefix + name))) {
        held.blobs.set(entry.oid, await objects.blob(entry.oid))
      }
    }
  }
  return held
}

function writeCache(file: string, { commits, trees, blobs }: Required<InMemoryObjects>): void {
  const content: CacheFile = {
    commits: [...commits],
    trees: Array.from(trees, ([oid, tree]) => [oid, [...tree]]),
    blobs: Array.from(blobs, ([oid, bytes]) => [oid, bytes.toString('base64')]),
  }
  // Gzip is here for its checksum: a cache that was cut short or edited is not used.
  replaceFile(dirname(file), file, gzipSync(JSON.stringify(content), { level: 0 }), { flush: false })
}

function readCache(file: string): InMemoryObjects {
  try {
    const { commits, trees, blobs }: CacheFile = JSON.parse(gunzipSync(readIfThere(file) ?? '').toString())
    return {
      commits: new Map(commits.map(([oid, commit]) => [oid, { ...commit, time: new Date(commit.time) }])),
      trees: new Map(trees.map(([oid, entries]): [string, Tree] => [oid, new Map(entries)])),
      blobs: new Map(blobs.map(([oid, base64]) => [oid, Buffer.from(base64, 'base64')])),
    }
  } catch {
    return {}
  }
}
