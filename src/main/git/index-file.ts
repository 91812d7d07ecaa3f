import { createHash } from 'node:crypto'
import type { BigIntStats } from 'node:fs'
import { join } from 'node:path'
import { readIfThere, replaceFile, statIfThere } from './files.ts'
import type { Entry } from './objects.ts'

// Git's index, version 2 (gitformat-index). It is handled here because isomorphic-git's `updateIndex` rewrites all of it
// for each file, so a rollback of ten files among a thousand skills would use up its 100 ms, and because `statusMatrix`
// is over ten times slower than `diskEdits`, which runs before the first request.
const HEADER_BYTES = 12
const CHECKSUM_BYTES = 20
const AT = { mtime: 8, mode: 24, oid: 40, flags: 60, path: 62 }
/** Assume-valid, extended and merge-stage bits: an index that uses them is rebuilt. */
const UNUSUAL_FLAGS = 0xf000
const BILLION = 1_000_000_000n

/** Each file's record, by path. */
export type GitIndex = Map<string, Buffer>

const paddedSize = (pathBytes: number): number => (AT.path + pathBytes + 8) & ~7
const checksumOf = (bytes: Buffer): Buffer => createHash('sha1').update(bytes).digest()

/** Nothing for an index that is missing, damaged or in a form that is not handled here. */
export function decodeIndex(bytes: Buffer): GitIndex | undefined {
  const body = bytes.subarray(0, -CHECKSUM_BYTES)
  if (body.length < HEADER_BYTES || body.toString('latin1', 0, 8) !== 'DIRC\0\0\0\x02') return undefined
  if (!checksumOf(body).equals(bytes.subarray(-CHECKSUM_BYTES))) return undefined
  const index: GitIndex = new Map()
  let at = HEADER_BYTES
  for (let left = body.readUInt32BE(8); left > 0; left--) {
    const end = body.indexOf(0, at + AT.path)
    if (end < 0 || body.readUInt16BE(at + AT.flags) & UNUSUAL_FLAGS) return undefined
    const size = paddedSize(end - at - AT.path)
    index.set(body.toString('utf8', at + AT.path, end), body.subarray(at, at + size))
    at += size
  }
  // An extension with a lower-case name, such as a split index, changes what the records mean.
  return /^[a-z]/.test(body.toString('latin1', at, at + 1)) ? undefined : index
}

/** What an index stages, without the file times and sizes that git caches beside it. */
export function stagedIn(index: GitIndex): Buffer {
  return Buffer.concat([...index.values()].flatMap((one) => [one.subarray(AT.mode, AT.mode + 4), one.subarray(AT.oid)]))
}

export function readIndex(gitDir: string): GitIndex | undefined {
  return decodeIndex(readIfThere(join(gitDir, 'index')) ?? Buffer.alloc(0))
}

export function writeIndex(gitDir: string, index: GitIndex): void {
  const header = Buffer.from('DIRC\0\0\0\x02\0\0\0\0', 'latin1')
  header.writeUInt32BE(index.size, 8)
  const records = [...index.values()].sort((a, b) => a.compare(b, AT.path, b.length, AT.path))
  const body = Buffer.concat([header, ...records])
  replaceFile(gitDir, join(gitDir, 'index'), Buffer.concat([body, checksumOf(body)]))
}

/** Without `stats`, git will compare the file's content. */
export function indexRecord(path: string, entry: Entry, stats: BigIntStats | undefined): Buffer {
  const length = Buffer.byteLength(path)
  const record = Buffer.alloc(paddedSize(length))
  if (stats) {
    const { ctimeNs, mtimeNs, dev, ino, uid, gid, size } = stats
    const times = [ctimeNs / BILLION, ctimeNs % BILLION, mtimeNs / BILLION, mtimeNs % BILLION]
    for (const [at, value] of [...times, dev, ino, 0n, uid, gid, size].entries()) {
      record.writeUInt32BE(low32(value), at * 4)
    }
  }
  record.writeUInt32BE(Number.parseInt(entry.mode, 8), AT.mode)
  record.write(entry.oid, AT.oid, 'hex')
  record.writeUInt16BE(Math.min(length, 0xfff), AT.flags)
  record.write(path, AT.path)
  return record
}

const low32 = (value: bigint): number => Number(BigInt.asUintN(32, value))

export function entryOfRecord(record: Buffer): Entry {
  return { mode: record.readUInt32BE(AT.mode).toString(8), oid: record.toString('hex', AT.oid, AT.flags) }
}

/** Tells whether a file is sure to hold what its record says, without reading it. */
export function createFreshnessTest(gitDir: string): (record: Buffer, stats: BigIntStats) => boolean {
  const writtenAt = statIfThere(join(gitDir, 'index'))?.mtimeNs ?? 0n
  const timeAt = (record: Buffer, at: number): bigint =>
    BigInt(record.readUInt32BE(at)) * BILLION + BigInt(record.readUInt32BE(at + 4))
  return (record, stats) =>
    // A file written in the same clock tick as the index could have changed again unseen.
    stats.ctimeNs < writtenAt &&
    stats.ctimeNs === timeAt(record, 0) &&
    stats.mtimeNs === timeAt(record, AT.mtime) &&
    low32(stats.size) === record.readUInt32BE(AT.oid - 4)
}
