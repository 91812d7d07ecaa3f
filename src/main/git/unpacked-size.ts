import { constants, inflateSync } from 'node:zlib'
import { codeOf } from '../../shared/errors.ts'
import { createPacer } from '../base/slices.ts'

// Both git libraries unpack an object whole, with no limit on its size. So sizes are read here first (gitformat-pack).
const [HEADER_BYTES, ID_BYTES] = [12, 20]
const [OFFSET_DELTA, ID_DELTA] = [6, 7]
/** Most objects are small, and a chunk of this size comes from Node's pool. */
const CHUNK_BYTES = 2048

/** Whether the objects in a stranger's pack or loose file unpack to more than `limit` bytes. Other files never do. */
export async function unpacksToMoreThan(
  limit: number,
  file: string,
  bytes: Uint8Array,
  signal?: AbortSignal,
): Promise<boolean> {
  try {
    if (/[\da-f]{38}$/i.test(file)) return looseExceeds(limit, bytes)
    return file.endsWith('.pack') && (await packExceeds(limit, bytes, signal))
  } catch (error) {
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') return true
    throw error
  }
}

/** libgit2 takes the size in an object's header on trust. A file that a crash cut short is measured as far as it goes. */
function looseExceeds(limit: number, bytes: Uint8Array): boolean {
  const options = { maxOutputLength: limit, chunkSize: CHUNK_BYTES, finishFlush: constants.Z_SYNC_FLUSH }
  const header = inflateSync(bytes, options).toString('latin1', 0, 64)
  return Number.parseInt(header.slice(header.indexOf(' '))) > limit
}

async function packExceeds(limit: number, pack: Uint8Array, signal?: AbortSignal): Promise<boolean> {
  let total = 0
  for await (const { bytes, isDelta } of packEntries(pack, limit)) {
    signal?.throwIfAborted()
    // A delta starts with the size of its base, and then that of its result.
    total += isDelta ? Math.max(bytes.length, readNumber(bytes, readNumber(bytes, 0)[1])[0]) : bytes.length
    if (!(total <= limit)) return true
  }
  return false
}

/** What `inflateSync` returns with `info`, which Node's types leave out. */
type Inflated = { buffer: Buffer; engine: { bytesWritten: number } }

/** Each object of a pack, or the delta that it is stored as. Throws if one is larger than `limit` bytes. */
export async function* packEntries(
  pack: Uint8Array,
  limit: number,
): AsyncGenerator<{ bytes: Buffer; isDelta: boolean }> {
  const pace = createPacer()
  for (let at = HEADER_BYTES; at < pack.length - ID_BYTES; ) {
    await pace()
    const type = ((pack[at] ?? 0) >> 4) & 7
    const [size, end] = readNumber(pack, at, 4)
    at = type === OFFSET_DELTA ? readNumber(pack, end)[1] : end + (type === ID_DELTA ? ID_BYTES : 0)
    const maxOutputLength = size < limit ? size + 1 : limit
    const options = { info: true, maxOutputLength, chunkSize: CHUNK_BYTES }
    const { buffer, engine } = inflateSync(pack.subarray(at), options) as unknown as Inflated
    at += engine.bytesWritten
    yield { bytes: buffer, isDelta: type >= OFFSET_DELTA }
  }
}

/** Seven bits a byte, lowest first, for as long as a byte's top bit is set. */
function readNumber(bytes: Uint8Array, start: number, firstBits = 7): [value: number, end: number] {
  let at = start
  let value = (bytes[at] ?? 0) % 2 ** firstBits
  for (let bits = firstBits; (bytes[at++] ?? 0) & 0x80; bits += 7) value += ((bytes[at] ?? 0) & 0x7f) * 2 ** bits
  return [value, at]
}
