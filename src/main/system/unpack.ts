import { createWriteStream } from 'node:fs'
import { mkdir, realpath, statfs, symlink } from 'node:fs/promises'
import { buffer } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { openPromise } from 'yauzl'
import { verified } from '../sources/zip.ts'
import { joinBytes, pathOfEntry } from './entry-names.ts'

const FILE_TYPE = { mask: 0o170000, link: 0o120000 }
const MAX_LINK_BYTES = 4096

/** Unpacks a backup into an empty folder, checking every file's checksum. Nothing is written outside the folder. */
export async function unpack(file: string, folder: string): Promise<void> {
  const root = await realpath(folder)
  const { bavail, bsize } = await statfs(root)
  let room = bavail * bsize
  const zip = await openPromise(file)
  const links: { path: Buffer; target: Buffer }[] = []
  // The library refuses absolute names, `..`, and content longer than its entry says.
  for await (const entry of zip.eachEntry()) {
    const parts = pathOfEntry(root, entry.fileName, entry.fileComment)
    const path = joinBytes(parts)
    const mode = entry.externalFileAttributes >>> 16
    const isFolder = entry.fileName.endsWith('/')
    room -= entry.uncompressedSize
    if (room < 0) throw Object.assign(new Error('The backup does not fit on the disk'), { code: 'ENOSPC' })
    await mkdir(isFolder ? path : joinBytes(parts.slice(0, -1)), { recursive: true })
    if (isFolder) continue
    const content = verified(await zip.openReadStreamPromise(entry), entry)
    if ((mode & FILE_TYPE.mask) === FILE_TYPE.link && entry.uncompressedSize <= MAX_LINK_BYTES) {
      links.push({ path, target: await buffer(content) })
    } else await pipeline(content, createWriteStream(path, { flags: 'wx', mode: mode & 0o777 || 0o644 }))
  }
  // Links are made last, when every parent is already a real folder, so that nothing is written through one.
  for (const { path, target } of links) await symlink(target, path)
}
