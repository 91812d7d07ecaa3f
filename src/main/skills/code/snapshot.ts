import { hash } from 'node:crypto'
import type { BigIntStats } from 'node:fs'
import { readFile, readlink, realpath } from 'node:fs/promises'
import { join } from 'node:path'
import type { SkillNeeds } from '../../../shared/contract/skill-management.ts'
import { fail } from '../../../shared/errors.ts'
import { decodeText } from '../../text/decode.ts'
import { isSkillFile, SOURCE_FILE } from '../../sources/names.ts'
import { CODE_ENTRIES } from '../format/facts.ts'
import { needsOf } from './needs.ts'
import { walk } from '../../sources/walk.ts'

const MAX_FILES = 20_000
const MAX_MEGABYTES = 200
/** A file can change twice within one tick of the file system's clock, so a stamp this fresh proves nothing. */
const SETTLE_MS = 2000

/** Everything in a skill's folder that could run, or be read by what runs. The instructions are no part of it. */
export interface Snapshot {
  /** With links resolved. */
  folder: string
  entry: string
  /** SHA-256 by path. */
  files: Map<string, string>
  needs: SkillNeeds
  hash: string
}

const sha256 = (content: string | Uint8Array): string => hash('sha256', content)

/** A file's bytes. Throws if it has changed since the snapshot was taken. */
export async function readUnchanged({ folder, files }: Snapshot, path: string): Promise<Buffer> {
  const bytes = await readFile(join(folder, path))
  if (sha256(bytes) !== files.get(path)) throw fail('conflict', 'skillCode.changedMeanwhile')
  return bytes
}

/** Makes a function that takes snapshots, and reads again only the files that changed. */
export function createSnapshots(): (folder: string) => Promise<Snapshot> {
  const digestOf = cachedByStamp(async (file, stats) =>
    stats.isSymbolicLink() ? `link:${await readlink(file)}` : sha256(await readFile(file)),
  )
  const readNeeds = cachedByStamp(async (file) => needsOf(decodeText(await readFile(file), file), file))

  return async (given) => {
    const folder = await realpath(given)
    const files = new Map<string, string>()
    let needs: SkillNeeds = { hosts: [], paths: [], secrets: [] }
    let bytes = 0
    const skip = (name: string, path: string): boolean =>
      name === '.DS_Store' || path === '.git' || path === SOURCE_FILE
    for await (const { path, stats } of walk(folder, skip)) {
      bytes += Number(stats.size)
      if (files.size >= MAX_FILES || bytes > MAX_MEGABYTES * 2 ** 20) {
        throw fail('invalid', 'skillCode.tooLarge', { folder, files: MAX_FILES, megabytes: MAX_MEGABYTES })
      }
      if (isSkillFile(path)) needs = await readNeeds(join(folder, path), stats)
      else files.set(path, await digestOf(join(folder, path), stats))
    }
    const entry = CODE_ENTRIES.find((name) => files.has(name))
    if (!entry) throw fail('invalid', 'skillCode.noCode', { folder })
    return { folder, entry, files, needs, hash: sha256(JSON.stringify([needs, [...files]])) }
  }
}

type Reader<Value> = (file: string, stats: BigIntStats) => Promise<Value>

function cachedByStamp<Value>(read: Reader<Value>): Reader<Value> {
  const known = new Map<string, { stamp: string; value: Value }>()
  return async (file, stats) => {
    // Unlike the time of modification, the time of change cannot be set back.
    const stamp = `${stats.ino}:${stats.size}:${stats.mtimeNs}:${stats.ctimeNs}`
    const cached = known.get(file)
    if (cached?.stamp === stamp) return cached.value
    const settled = stats.isFile() && Date.now() - Number(stats.ctimeMs) > SETTLE_MS
    const value = await read(file, stats)
    if (settled) known.set(file, { stamp, value })
    return value
  }
}
