import { inflateSync } from 'node:zlib'
import { codeOf } from '../../shared/errors.ts'
import { createPacer } from '../base/slices.ts'

// isomorphic-git unpacks an object whole, with no limit on its size. So sizes are read here first (gitformat-pack).
const [HEADER_BYTES, ID_BYTES] = [12, 20]
const [OFFSET_DELTA, ID_DELTA] = [6, 7]

/** Whether the objects in a stranger's pack or loose file unpack to more than `limit` bytes. Other files never do. */
export async function unpacksToMoreThan(limit: number, file: string, bytes: Uint8Array): Promise<boolean> {
  try {
    if (/[\da-f]{38}$/.test(file)) inflateSync(bytes, { maxOutputLength: limit })
    return file.endsWith('.pack') && (await packExceeds(limit, bytes))
  } catch (error) {
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') return true
    throw error
  }
}

async function packExceeds(limit: number, pack: Uint8Array): Promise<boolean> {
  let total = 0
  for await (const { bytes, isDelta } of packEntries(pack, limit)) {
    // A delta starts with the size of its base, and then that of its result.
    total += isDelta ? Math.max(bytes.length, readNumber(bytes, readNumber(bytes, 0)[1])[0]) : bytes.length
    if (!(total <= limit)) return true
  }
  return false
}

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
    const { buffer, engine } = inflateSync(pack.subarray(at), { info: true, maxOutputLength }) as unknown as {
      buffer: Buffer
      engine: { bytesWritten: number }
    }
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
