import { type BigIntStats, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { createPacer } from '../../base/slices.ts'
import { MAX_FILE_BYTES } from '../limits.ts'
import { statIfThere, unlessMissing } from '../../git/files.ts'
import { createFreshnessTest, entryOfRecord, readIndex } from '../../git/index-file.ts'
import { asStored, mayConvertLineEndings, withLf } from './line-endings.ts'
import { HAS_FILE_MODES, type Repository } from './repository.ts'
import { blobId, type Entry, MODE } from '../../git/objects.ts'
import { byPath, type Delta, isFolder, isRegular, sameEntry, type Snapshot } from '../../git/trees.ts'

/** Files that systems, editors and Python leave behind. They count only where git already tracks them. */
const IGNORED = /(^|\/)(\.DS_Store|Thumbs\.db|desktop\.ini|__pycache__\/[^/]+\.pyc|\.[^/]+\.sw[a-p]|[^/]+~)$/

interface DiskNode extends Entry {
  children?: Map<string, DiskNode>
}

/** A file's bytes, or a link's target. Nothing for what git cannot hold, or for a file over the limit. */
export function readFromDisk(file: string, stats = statIfThere(file)): Buffer | undefined {
  if (stats?.isSymbolicLink()) return unlessMissing(() => readlinkSync(file, 'buffer'))
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? unlessMissing(() => readFileSync(file)) : undefined
}

function modeOf(stats: BigIntStats, recorded: Entry | undefined): string {
  if (stats.isSymbolicLink()) return MODE.link
  if (!HAS_FILE_MODES) return recorded?.mode ?? MODE.file
  return stats.mode & 0o100n ? MODE.program : MODE.file
}

/**
 * The entry that git would make of a file that should be `recorded`, or else one of `others`. One too large to read gets
 * an id that matches no content.
 */
export function entryOnDisk(
  repo: Repository,
  path: string,
  recorded: Entry | undefined,
  { stats = statIfThere(join(repo.dir, path)), others = [] }: { stats?: BigIntStats; others?: string[] } = {},
): Entry | undefined {
  if (!stats?.isFile() && !stats?.isSymbolicLink()) return undefined
  const read = readFromDisk(join(repo.dir, path), stats)
  const bytes = read && asStored(repo, read, [recorded?.oid, ...others])
  const oid = blobId(bytes ?? Buffer.from(`\0unread ${stats.size} ${stats.ctimeNs}`))
  return { mode: modeOf(stats, recorded), oid }
}

/** The first part of `path` that is on disk as anything but a real folder, or else the whole path. */
export function firstNonFolder(dir: string, path: string): string {
  const names = path.split('/')
  for (let count = 1; count < names.length; count++) {
    const start = names.slice(0, count).join('/')
    const stats = statIfThere(join(dir, start))
    if (!stats) break
    if (!stats.isDirectory()) return start
  }
  return path
}

/** How the folder differs from a version, at or under these paths (`''` for all). `.gitignore` hides nothing here. */
export async function diskEdits(repo: Repository, version: Snapshot, paths: string[]): Promise<Delta[]> {
  const index = readIndex(repo.gitDir)
  const isFresh = createFreshnessTest(repo.gitDir)
  const converts = mayConvertLineEndings(repo)
  const pace = createPacer()
  const edits = new Map<string, Delta>()
  const inside = (path: string, name: string): string => (path ? `${path}/${name}` : name)

  function scanFile(path: string, stats: BigIntStats | undefined): Entry | undefined {
    const record = index?.get(path)
    const recorded = record && entryOfRecord(record)
    if (record && recorded && stats && isFresh(record, stats)) return { ...recorded, mode: modeOf(stats, recorded) }
    return entryOnDisk(repo, path, recorded, { stats })
  }

  async function scanFolder(path: string): Promise<DiskNode | undefined> {
    await pace()
    const children = new Map<string, DiskNode>()
    for (const found of unlessMissing(() => readdirSync(`${repo.dir}/${path}`, { withFileTypes: true })) ?? []) {
      const child = inside(path, found.name)
      if (found.name.toLowerCase() === '.git' || (found.isFile() && IGNORED.test(child))) continue
      const node = found.isDirectory() ? await scanFolder(child) : scanFile(child, statIfThere(`${repo.dir}/${child}`))
      if (node) children.set(found.name, node)
    }
    if (children.size === 0) return undefined
    return { mode: MODE.folder, oid: '', children }
  }

  async function scan(path: string): Promise<DiskNode | undefined> {
    const stats = statIfThere(`${repo.dir}/${path}`)
    return stats?.isDirectory() ? scanFolder(path) : scanFile(path, stats)
  }

  /** Git stores a file that it checked out with CRLF with LF again, edited or not. */
  async function withEndingsOf(committed: Entry, path: string, onDisk: Entry): Promise<Entry> {
    const converted = isRegular(committed) && withLf(readFromDisk(join(repo.dir, path)))
    if (!converted) return onDisk
    const oid = blobId(converted)
    const hadCrlf = oid !== committed.oid && (await version.objects.blob(committed.oid)).includes('\r\n')
    return hadCrlf ? onDisk : { ...onDisk, oid }
  }

  async function compare(path: string, committed: Entry | undefined, node: DiskNode | undefined): Promise<void> {
    if (sameEntry(committed, node) || committed?.mode === MODE.submodule) return
    const [before, onDisk] = [committed, node].map((entry) => (isFolder(entry) ? undefined : entry))
    const after = converts && before && onDisk ? await withEndingsOf(before, path, onDisk) : onDisk
    if (!sameEntry(before, after)) edits.set(path, { path, before, after })
    await pace()
    const tree = await version.children(committed)
    for (const name of new Set([...tree.keys(), ...(node?.children?.keys() ?? [])])) {
      const child = inside(path, name)
      const isIgnored = IGNORED.test(child) && firstNonFolder(repo.dir, child) === child
      const found = isIgnored ? await scan(child) : node?.children?.get(name)
      if (!sameEntry(tree.get(name), found)) await compare(child, tree.get(name), found)
    }
  }

  for (const path of new Set(paths.map((wanted) => firstNonFolder(repo.dir, wanted)))) {
    await compare(path, await version.entry(path), await scan(path))
  }
  return [...edits.values()].sort(byPath)
}
