import { createHash, hash, randomUUID } from 'node:crypto'
import { constants, createReadStream, existsSync, linkSync, readFileSync, type Stats, writeFileSync } from 'node:fs'
import { chmod, copyFile, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Queries } from '../../storage/queries.ts'
import { onDisk, statOf } from '../disk.ts'
import { type FileState, LINK_PREFIX } from '../state.ts'

/** A smaller file goes into the database, where it costs no inode. */
const INLINE_BYTES = 1024 * 1024
const BATCH_BYTES = 2 * 1024 * 1024

/**
 * The bytes of files, each kept once. A copy is named by its SHA-256. A file that the budget has no room for is kept
 * as a hard link, which survives its being moved, replaced or deleted, but not its being written over.
 */
export interface Contents {
  folder: string
  /** What is added is stored at the latest by `flush`. */
  add(bytes: Buffer): string
  copy(path: string, size: number): string | Promise<string>
  link(path: string, stats: Stats): string
  flush(): void
  has(file: FileState): boolean
  read(id: string): Buffer
  /** Makes a new file with this content. */
  writeTo(id: string, path: string): Promise<void>
}

export function createContents(queries: Queries, folder: string): Contents {
  const batch = new Map<string, Buffer>()
  let batchBytes = 0
  const isStored = (id: string): boolean => queries.column('SELECT 1 FROM contents WHERE id = ?', id).length > 0
  const insert = (id: string, size: number, bytes: Buffer | null): number =>
    queries.run('INSERT OR IGNORE INTO contents VALUES (?, ?, ?)', id, size, bytes)
  const inline = (id: string): Buffer | undefined =>
    batch.get(id) ?? queries.column<Buffer | null>('SELECT bytes FROM contents WHERE id = ?', id)[0] ?? undefined

  function flush(): void {
    if (batch.size === 0) return
    const added = [...batch]
    batch.clear()
    batchBytes = 0
    queries.atomically(() => added.forEach(([id, bytes]) => insert(id, bytes.length, bytes)))
  }

  function add(bytes: Buffer): string {
    const id = hash('sha256', bytes)
    if (batch.has(id) || isStored(id)) return id
    batch.set(id, bytes)
    batchBytes += bytes.length
    if (batchBytes > BATCH_BYTES) flush()
    return id
  }

  async function copyLarge(path: string): Promise<string> {
    const partial = join(folder, `partial-${randomUUID()}`)
    try {
      await copyFile(onDisk(path), partial, constants.COPYFILE_FICLONE)
      await chmod(partial, 0o600)
      // The copy is hashed, since the original may be changing.
      const sha256 = createHash('sha256')
      const stream = createReadStream(partial, { highWaterMark: INLINE_BYTES })
      for await (const chunk of stream) sha256.update(chunk)
      const id = sha256.digest('hex')
      await rename(partial, join(folder, id))
      insert(id, stream.bytesRead, null)
      return id
    } finally {
      await rm(partial, { force: true })
    }
  }

  const linkIdOf = ({ ino, size, mtimeMs }: Stats): string => `${LINK_PREFIX}${ino}-${size}-${mtimeMs}`

  return {
    folder,
    add,
    flush,
    copy: (path, size) => (size < INLINE_BYTES ? add(readFileSync(onDisk(path))) : copyLarge(path)),
    link(path, stats) {
      const id = linkIdOf(stats)
      if (!existsSync(join(folder, id))) linkSync(onDisk(path), join(folder, id))
      // It takes no room while the original is there.
      insert(id, 0, null)
      return id
    },
    has({ content: id }) {
      if (!id?.startsWith(LINK_PREFIX)) return id !== undefined && (batch.has(id) || isStored(id))
      const stats = statOf(join(folder, id))
      return stats !== undefined && linkIdOf(stats) === id
    },
    read: (id) => inline(id) ?? readFileSync(join(folder, id)),
    async writeTo(id, path) {
      const bytes = inline(id)
      if (bytes) writeFileSync(onDisk(path), bytes, { flag: 'wx', mode: 0o600 })
      else if (id.startsWith(LINK_PREFIX)) linkSync(join(folder, id), onDisk(path))
      else await copyFile(join(folder, id), onDisk(path), constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL)
    },
  }
}
