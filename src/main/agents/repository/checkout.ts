import { mkdirSync, rmdirSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join, posix } from 'node:path'
import { fail } from '../../../shared/errors.ts'
import { retryWhileLocked } from '../../base/file-locks.ts'
import { createPacer } from '../../base/slices.ts'
import { assertInsideAgent } from '../paths.ts'
import { entryOnDisk, firstNonFolder } from './disk-edits.ts'
import { flushFiles, replaceFile, statIfThere } from '../../git/files.ts'
import { type GitIndex, indexRecord, readIndex, writeIndex } from '../../git/index-file.ts'
import { HAS_FILE_MODES, type Repository } from './repository.ts'
import { type Entry, MODE } from '../../git/objects.ts'
import { isRegular, sameEntry, type Snapshot } from '../../git/trees.ts'

/** A path to check out, and the ids of the contents that may be overwritten there because a copy is stored. */
export type Replaceable = [path: string, oids: string[]]

/**
 * Makes these paths, on disk and in git's index, what they are in `version`. It can be repeated after a crash.
 * A file with any other content was edited meanwhile, and stays as an outside edit.
 */
export async function checkout(
  repo: Repository,
  version: Snapshot,
  paths: Replaceable[],
  signal?: AbortSignal,
): Promise<void> {
  const pace = createPacer(signal)
  const wanted = []
  for (const [path, oids] of paths) {
    assertInsideAgent(path)
    wanted.push({ path, oids, entry: await version.file(path) })
  }
  const written = []
  // Deletions go first: they make room for a folder that replaces a file, and for a name that only changes its case.
  for (const { path, oids, entry } of wanted.toSorted((a, b) => Number(!!a.entry) - Number(!!b.entry))) {
    await pace()
    const blocker = firstNonFolder(repo.dir, path)
    if (blocker !== path) {
      if (entry) throw fail('conflict', 'gate.errors.inTheWay', { path: blocker })
      continue
    }
    const found = entryOnDisk(repo, path, entry, { others: oids })
    if (sameEntry(found, entry) || (found && !oids.includes(found.oid))) continue
    if (entry) await place(repo, version, path, entry)
    else remove(repo.dir, path)
    if (isRegular(entry)) written.push(join(repo.dir, path))
  }
  await flushFiles(written)

  const index = readIndex(repo.gitDir)
  if (!index) return rebuildIndex(repo, version)
  for (const { path, entry } of wanted) {
    await pace()
    if (entry) index.set(path, recordFor(repo, path, entry))
    else index.delete(path)
  }
  writeIndex(repo.gitDir, index)
}

export async function rebuildIndex(repo: Repository, version: Snapshot): Promise<void> {
  const pace = createPacer()
  const index: GitIndex = new Map()
  for (const [path, entry] of await version.files()) {
    await pace()
    index.set(path, recordFor(repo, path, entry))
  }
  writeIndex(repo.gitDir, index)
}

function recordFor(repo: Repository, path: string, entry: Entry): Buffer {
  const stats = statIfThere(join(repo.dir, path))
  return indexRecord(path, entry, sameEntry(entryOnDisk(repo, path, entry, { stats }), entry) ? stats : undefined)
}

async function place(repo: Repository, version: Snapshot, path: string, entry: Entry): Promise<void> {
  const file = join(repo.dir, path)
  if (entry.mode === MODE.submodule) return void mkdirSync(file, { recursive: true })
  const bytes = await version.objects.blob(entry.oid)
  if (statIfThere(file)?.isDirectory() && !removeIfEmpty(file)) throw fail('conflict', 'gate.errors.inTheWay', { path })
  if (entry.mode !== MODE.link || !HAS_FILE_MODES) {
    return replaceFile(repo.gitDir, file, bytes, { mode: entry.mode === MODE.program ? 0o777 : 0o666, flush: false })
  }
  mkdirSync(dirname(file), { recursive: true })
  rmSync(file, { force: true })
  symlinkSync(bytes, file)
}

function remove(dir: string, path: string): void {
  retryWhileLocked(() => rmSync(join(dir, path)))
  let folder = posix.dirname(path)
  while (folder !== '.' && removeIfEmpty(join(dir, folder))) folder = posix.dirname(folder)
}

function removeIfEmpty(folder: string): boolean {
  try {
    rmdirSync(folder)
    return true
  } catch {
    return false
  }
}
