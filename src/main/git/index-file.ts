import { createHash } from 'node:crypto'
import type { BigIntStats } from 'node:fs'
import { join } from 'node:path'
import { readIfThere, replaceFile, statIfThere } from './files.ts'
import type { Entry } from './objects.ts'

// Git's index, version 2 (gitformat-index). isomorphic-git is too slow for it: `updateIndex` rewrites the whole index
// for each file, and `statusMatrix` would delay the check for edits on disk that precedes a chat's first request.
const HEADER_BYTES = 12
const CHECKSUM_BYTES = 20
const OFFSET = { mtime: 8, mode: 24, oid: 40, flags: 60, path: 62 }
/** Assume-valid, extended and merge-stage bits: an index that uses them is rebuilt. */
const UNUSUAL_FLAGS = 0xf000
const NS_PER_SECOND = 1_000_000_000n

/** Each file's record, by path. */
export type GitIndex = Map<string, Buffer>

const paddedSize = (pathBytes: number): number => (OFFSET.path + pathBytes + 8) & ~7
const checksumOf = (bytes: Buffer): Buffer => createHash('sha1').update(bytes).digest()

/** Nothing for an index that is missing, damaged or in a form that is not handled here. */
export function decodeIndex(bytes: Buffer): GitIndex | undefined {
  const body = bytes.subarray(0, -CHECKSUM_BYTES)
  if (body.length < HEADER_BYTES || body.toString('latin1', 0, 8) !== 'DIRC\0\0\0\x02') return undefined
  if (!checksumOf(body).equals(bytes.subarray(-CHECKSUM_BYTES))) return undefined
  const index: GitIndex = new Map()
  let at = HEADER_BYTES
  for (let left = body.readUInt32BE(8); left > 0; left--) {
    const end = body.indexOf(0, at + OFFSET.path)
    if (end < 0 || body.readUInt16BE(at + OFFSET.flags) & UNUSUAL_FLAGS) return undefined
    const size = paddedSize(end - at - OFFSET.path)
    index.set(body.toString('utf8', at + OFFSET.path, end), body.subarray(at, at + size))
    at += size
  }
  // An extension with a lower-case name, such as a split index, changes what the records mean.
  return /^[a-z]/.test(body.toString('latin1', at, at + 1)) ? undefined : index
}

/** What an index stages, without the file times and sizes that git caches beside it. */
export function stagedIn(index: GitIndex): Buffer {
  return Buffer.concat(
    [...index.values()].flatMap((one) => [one.subarray(OFFSET.mode, OFFSET.mode + 4), one.subarray(OFFSET.oid)]),
  )
}

export function readIndex(gitDir: string): GitIndex | undefined {
  return decodeIndex(readIfThere(join(gitDir, 'index')) ?? Buffer.alloc(0))
}

export function writeIndex(gitDir: string, index: GitIndex): void {
  const header = Buffer.from('DIRC\0\0\0\x02\0\0\0\0', 'latin1')
  header.writeUInt32BE(index.size, 8)
  const records = [...index.values()].sort((a, b) => a.compare(b, OFFSET.path, b.length, OFFSET.path))
  const body = Buffer.concat([header, ...records])
  replaceFile(gitDir, join(gitDir, 'index'), Buffer.concat([body, checksumOf(body)]))
}

/** Without `stats`, git will compare the file's content. */
export function indexRecord(path: string, entry: Entry, stats: BigIntStats | undefined): Buffer {
  const length = Buffer.byteLength(path)
  const record = Buffer.alloc(paddedSize(length))
  if (stats) {
    const { ctimeNs, mtimeNs, dev, ino, uid, gid, size } = stats
    const times = [ctimeNs / NS_PER_SECOND, ctimeNs % NS_PER_SECOND, mtimeNs / NS_PER_SECOND, mtimeNs % NS_PER_SECOND]
    for (const [at, value] of [...times, dev, ino, 0n, uid, gid, size].entries()) {
      record.writeUInt32BE(low32(value), at * 4)
    }
  }
  record.writeUInt32BE(Number.parseInt(entry.mode, 8), OFFSET.mode)
  record.write(entry.oid, OFFSET.oid, 'hex')
  record.writeUInt16BE(Math.min(length, 0xfff), OFFSET.flags)
  record.write(path, OFFSET.path)
  return record
}

const low32 = (value: bigint): number => Number(BigInt.asUintN(32, value))

export function entryOfRecord(record: Buffer): Entry {
  return { mode: record.readUInt32BE(OFFSET.mode).toString(8), oid: record.toString('hex', OFFSET.oid, OFFSET.flags) }
}

/** Tells whether a file is sure to hold what its record says, without reading it. */
export function createFreshnessTest(gitDir: string): (record: Buffer, stats: BigIntStats) => boolean {
  const writtenAt = statIfThere(join(gitDir, 'index'))?.mtimeNs ?? 0n
  const timeAt = (record: Buffer, at: number): bigint =>
    BigInt(record.readUInt32BE(at)) * NS_PER_SECOND + BigInt(record.readUInt32BE(at + 4))
  return (record, stats) =>
    // A file written in the same clock tick as the index could have changed again unseen.
    stats.ctimeNs < writtenAt &&
    stats.ctimeNs === timeAt(record, 0) &&
    stats.mtimeNs === timeAt(record, OFFSET.mtime) &&
    low32(stats.size) === record.readUInt32BE(OFFSET.oid - 4)
}
