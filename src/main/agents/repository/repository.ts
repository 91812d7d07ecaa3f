import { dirname, join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { lazy } from '../../base/lazy.ts'
import { createPacer } from '../../base/slices.ts'
import { decodeWhole } from '../../text/decode.ts'
import { WELL_KNOWN } from '../paths.ts'
import { readIfThere, replaceFile } from '../../git/files.ts'
import { type InMemoryObjects, type Commit, type Entry, type Objects, overlay, type Tree } from '../../git/objects.ts'
import type { ScratchRepository } from '../../git/scratch-repository.ts'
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
  /** For reading many versions: each object is far quicker than through `objects`, after a few milliseconds to start. */
  readMany<Value>(work: (scratch: ScratchRepository) => Promise<Value>): Promise<Value>
  /** The text of the cached version's files, by id. */
  readonly texts: Texts
  /** Caches this version's folders and the text that a request needs, so that neither is read again at each start. */
  cacheVersion(commit: string, known?: InMemoryObjects): Promise<void>
  /** Throws if `.git` has lost any object that `cacheVersion` caches. The cache would hide the loss. */
  verify(commit: string): Promise<unknown>
}

/** Windows has no executable bit, so there a file keeps the mode that git recorded. */
export const HAS_FILE_MODES: boolean = process.platform !== 'win32'

/** Null for a file that is not text. */
type Texts = Map<string, string | null>

interface CachedVersion {
  commits: Map<string, Commit>
  trees: Map<string, Tree>
  texts: Texts
}

interface CacheFile {
  commits: [string, Commit][]
  trees: [string, [string, Entry][]][]
  texts: Record<string, string | null>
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
    readMany: async (work) => (await import('../../git/scratch-repository.ts')).withScratchRepository(gitDir, work),
    get texts() {
      return held.texts
    },
    verify: (commit) => readVersion(stored, commit, new Map()),
    async cacheVersion(commit, known = {}) {
      if (held.commits.has(commit)) return
      try {
        const fresh = await readVersion(overlay(objects, known), commit, held.texts)
        Object.assign(held, fresh)
        writeCache(cacheFile, fresh)
      } catch {
        // A damaged object is reported where it is needed, and an agent must still run when the disk is full.
      }
    },
  }
}

async function readVersion(objects: Objects, commit: string, known: Texts): Promise<CachedVersion> {
  const head = await objects.commit(commit)
  const held: CachedVersion = { commits: new Map([[commit, head]]), trees: new Map(), texts: new Map() }
  const pace = createPacer()
  const folders = [{ prefix: '', oid: head.tree }]
  for (const { prefix, oid } of folders) {
    await pace()
    const tree = await objects.tree(oid)
    held.trees.set(oid, tree)
    for (const [name, entry] of tree) {
      if (isFolder(entry)) folders.push({ prefix: `${prefix}${name}/`, oid: entry.oid })
      else if (isRegular(entry) && (prefix.startsWith('memory/') || WELL_KNOWN.includes(prefix + name))) {
        held.texts.set(entry.oid, await textOfBlob(objects, entry.oid, known))
        await pace()
      }
    }
  }
  return held
}

export async function textOfBlob(objects: Objects, oid: string, known: Texts): Promise<string | null> {
  return (known.has(oid) ? known.get(oid) : decodeWhole(await objects.blob(oid))) ?? null
}

function writeCache(file: string, { commits, trees, texts }: CachedVersion): void {
  const content: CacheFile = {
    commits: [...commits],
    trees: Array.from(trees, ([oid, tree]) => [oid, [...tree]]),
    texts: Object.fromEntries(texts),
  }
  // Gzip is here for its checksum: a cache that was cut short or edited is not used.
  replaceFile(dirname(file), file, gzipSync(JSON.stringify(content), { level: 0 }), { flush: false })
}

function readCache(file: string): CachedVersion {
  try {
    const { commits, trees, texts }: CacheFile = JSON.parse(gunzipSync(readIfThere(file) ?? '').toString())
    return {
      commits: new Map(commits.map(([oid, commit]) => [oid, { ...commit, time: new Date(commit.time) }])),
      trees: new Map(trees.map(([oid, entries]): [string, Tree] => [oid, new Map(entries)])),
      texts: new Map(Object.entries(texts)),
    }
  } catch {
    return { commits: new Map(), trees: new Map(), texts: new Map() }
  }
}
