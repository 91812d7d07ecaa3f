import { isUtf8 } from 'node:buffer'
import { buffer } from 'node:stream/consumers'
import { crc32 } from 'node:zlib'
import { type Entry, fromBufferPromise, type ZipFile } from 'yauzl'
import { fail, messageOf, PrenticeError } from '../../shared/errors.ts'
import { byteMeter, type SourceFile } from './source-files.ts'

const FILE_TYPE = 0o170000
const LINK = 0o120000

/** The files of an archive. Nothing is written to disk, and a file is inflated only when it is read. */
export async function* zipFiles(source: string, archive: Buffer): AsyncGenerator<SourceFile> {
  const count = byteMeter(source)
  try {
    const zip = await fromBufferPromise(archive, { lazyEntries: true })
    for await (const entry of zip.eachEntry()) {
      const path = nameOf(entry)
        .replaceAll('\\', '/')
        .replace(/^(\.\/)+/, '')
        .normalize()
      const mode = entry.externalFileAttributes >>> 16
      if (!path || path.endsWith('/')) continue
      if (entry.isEncrypted()) throw fail('invalid', 'skillInstall.zipEncrypted', { source })
      if ((mode & FILE_TYPE) === LINK) throw fail('invalid', 'skillInstall.zipLink', { source, path })
      // The library refuses an entry that inflates to more than it states.
      count(entry.uncompressedSize)
      const executable = (mode & 0o100) !== 0
      yield { path, bytes: entry.uncompressedSize, executable, read: () => inflate(source, zip, entry) }
    }
  } catch (error) {
    throw unreadable(source, error)
  }
}

/** macOS writes names in UTF-8 without setting the flag that says so. */
export function nameOf({ fileName, fileNameRaw }: Entry): string {
  return isUtf8(fileNameRaw) ? fileNameRaw.toString() : fileName
}

async function inflate(source: string, zip: ZipFile, entry: Entry): Promise<Buffer> {
  try {
    return await buffer(verified(await zip.openReadStreamPromise(entry), entry))
  } catch (error) {
    throw unreadable(source, error)
  }
}

/** Passes an entry's content on, and throws at its end if the checksum is wrong. */
export async function* verified(chunks: AsyncIterable<Buffer>, entry: Entry): AsyncIterable<Buffer> {
  let sum = 0
  for await (const chunk of chunks) {
    sum = crc32(chunk, sum)
    yield chunk
  }
  if (sum !== entry.crc32) throw new Error(`wrong checksum: ${entry.fileName}`)
}

function unreadable(source: string, error: unknown): Error {
  if (error instanceof PrenticeError) return error
  const cause = messageOf(error)
  const path = /^(?:invalid relative path|absolute path): (.*)/.exec(cause)?.[1]
  return path
    ? fail('invalid', 'skillInstall.escapes', { source, path })
    : fail('invalid', 'skillInstall.zipDamaged', { source, cause })
}
