import { buffer } from 'node:stream/consumers'
import { Readable } from 'node:stream'
import { promisify } from 'node:util'
import { gunzip, gzip, inflateSync } from 'node:zlib'
import { fromBufferPromise } from 'yauzl'
import { ZipFile } from 'yazl'
import { packEntries } from '../git/unpacked-size.ts'
import { nameOf } from '../sources/zip.ts'
import { maskSecrets } from './mask-secrets.ts'

/** An archive or a pack is searched in memory, and so is all that it unpacks to. */
export const MAX_SEARCHED_BYTES: number = 64 * 2 ** 20
const MAX_NESTING = 3
const [ZIP, GZIP] = ['504b0304', '1f8b08']

const holdsAny = (bytes: Buffer, secrets: string[]): boolean => secrets.some((secret) => bytes.includes(secret))

/** Whether these are the first bytes of a zip, as Office files are too, or of a gzip. */
export function isArchive(start: Buffer): boolean {
  return [ZIP, GZIP].some((mark) => start.toString('hex', 0, 4).startsWith(mark))
}

/** The same bytes if they hold no secret. An archive that does is packed anew, with the secrets written over. */
export async function withoutSecrets(bytes: Buffer, secrets: string[], depth = 0): Promise<Buffer> {
  if (isArchive(bytes) && depth < MAX_NESTING) {
    const repack = bytes.toString('hex', 0, 4) === ZIP ? repackZip : repackGzip
    const repacked = await repack(bytes, (inner) => withoutSecrets(inner, secrets, depth + 1)).catch(() => undefined)
    // One that is damaged, locked or too large is searched as any other file is.
    if (repacked && repacked !== bytes) return repacked
  }
  return holdsAny(bytes, secrets) ? buffer(maskSecrets(Readable.from([bytes]), secrets)) : bytes
}

type Clean = (bytes: Buffer) => Promise<Buffer>

async function repackGzip(archive: Buffer, clean: Clean): Promise<Buffer> {
  const content = await promisify(gunzip)(archive, { maxOutputLength: MAX_SEARCHED_BYTES })
  const cleaned = await clean(content)
  return cleaned === content ? archive : promisify(gzip)(cleaned)
}

async function repackZip(archive: Buffer, clean: Clean): Promise<Buffer> {
  const zip = await fromBufferPromise(archive, { lazyEntries: true })
  const entries = []
  let [total, isChanged] = [0, false]
  for await (const entry of zip.eachEntry()) {
    // The library refuses an entry that inflates to more than it states.
    if ((total += entry.uncompressedSize) > MAX_SEARCHED_BYTES) return archive
    const content = await buffer(await zip.openReadStreamPromise(entry))
    const cleaned = await clean(content)
    isChanged ||= cleaned !== content
    entries.push({ entry, cleaned })
  }
  if (!isChanged) return archive
  const repacked = new ZipFile()
  for (const { entry, cleaned } of entries) {
    const mode = entry.externalFileAttributes >>> 16
    const options = { mtime: entry.getLastModDate(), ...(mode && { mode }) }
    const name = nameOf(entry)
    if (name.endsWith('/')) repacked.addEmptyDirectory(name, options)
    else repacked.addBuffer(cleaned, name, { ...options, compress: entry.compressionMethod !== 0 })
  }
  repacked.end()
  return buffer(repacked.outputStream)
}

/** Whether a file under `.git/objects` holds a secret. It cannot be taken out: that would change every later commit's id. */
export async function objectsHoldSecret(name: string, bytes: Buffer, secrets: string[]): Promise<boolean> {
  try {
    if (/[\da-f]{38}$/.test(name)) return holdsAny(inflateSync(bytes, { maxOutputLength: MAX_SEARCHED_BYTES }), secrets)
    if (!name.endsWith('.pack')) return false
    for await (const entry of packEntries(bytes, MAX_SEARCHED_BYTES)) if (holdsAny(entry.bytes, secrets)) return true
  } catch {
    // It is damaged or too large, and goes into the backup as it is.
  }
  return false
}
