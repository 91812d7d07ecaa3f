import { fail } from '../../../shared/errors.ts'
import { type Entry, MODE, type Tree } from '../../git/objects.ts'
import type { PackWriter } from '../../git/pack-writer.ts'
import { isFolder, isRegular, sameEntry } from '../../git/trees.ts'
import { MAX_PATH_DEPTH } from '../../agents/limits.ts'
import { CONFIG, foldPath } from '../../agents/paths.ts'
import { decodeLossy, decodeText } from '../../text/decode.ts'
import { createPacer } from '../../base/slices.ts'
import { isKeyFile } from '../../sources/names.ts'
import { byteMeter, MAX_SOURCE_FILES, tooLarge } from '../../sources/source-files.ts'
import { keyPatterns, withoutKeys } from '../../text/keys.ts'
import { REDACTED } from '../../text/redact.ts'
import { sieveFor } from '../../text/sieve.ts'
import { portableConfig, topLevelName } from './rules.ts'
import type { Source } from './source.ts'

/** A copied entry with its checked-out size, which can be far larger than the repository if subtrees repeat. */
interface Copy extends Entry {
  files: number
  bytes: number
  depth: number
}

export const UNNAMED = 'Imported agent'

const mayHoldKey = sieveFor(...keyPatterns())
const proseMayHoldKey = sieveFor(...keyPatterns({ isProse: true }))

/** The agent's notes, and the folders that hold them. */
const isProse = (path: string): boolean => /^(memory(\/|$)|(persona|principles)\.md$)/.test(path)

/**
 * Makes the function that copies a version's files into `writer`, without keys and excluded files, and returns the new
 * tree. Give it the newest version first, with a list in which to record what is left out.
 */
export function createTreeCleaner(
  source: Source,
  writer: PackWriter,
): (tree: string, leftBehind?: string[]) => Promise<string> {
  const { address } = source
  const count = byteMeter(address)
  const pace = createPacer(source.signal)
  const copies = new Map<string, Copy | undefined>()
  const lastRead = new Map<string, Tree>()
  // Most names are in every version, so each is looked at once.
  const foldedNames = new Map<string, string>()

  function fold(name: string): string {
    foldedNames.set(name, foldPath(name))
    return foldPath(name)
  }
  /** A file that is `unchanged` in the source's repository is packed from there. */
  function fileOf(mode: string, bytes: Buffer, unchanged?: string): Copy {
    count(bytes.length)
    const oid = (source.isRepository && unchanged) || writer.addBlob(bytes)
    return { mode, oid, files: 1, bytes: bytes.length, depth: 0 }
  }

  async function copyFolder(entry: Entry, folder: string, leftBehind?: string[]): Promise<Copy | undefined> {
    if (folder.split('/').length > MAX_PATH_DEPTH) throw tooLarge(address)
    const tree: Tree = new Map()
    const names = new Set<string>()
    const size = { files: 0, bytes: 0, depth: 0 }
    const original = await source.objects.tree(entry.oid, lastRead.get(folder))
    lastRead.set(folder, original)
    for (const [written, child] of original) {
      const path = folder + written
      const folded = foldedNames.get(written) ?? fold(written)
      const name = folder ? written : topLevelName(written)
      const key = `${child.mode} ${child.oid} ${folder + name === CONFIG} ${isProse(folder + name)}`
      if (!name || isKeyFile(name) || !(isFolder(child) || isRegular(child))) {
        leftBehind?.push(isFolder(child) ? `${path}/` : path)
        continue
      }
      if (!copies.has(key)) copies.set(key, await copyOf(child, folder + name, leftBehind))
      const copy = copies.get(key)
      if (!copy) continue
      // On macOS and Windows, names that differ only in case are one file, so the agent would differ from the one
      // reviewed.
      if (names.has(folded)) throw fail('invalid', 'skillInstall.twice', { source: address, path })
      names.add(folded)
      tree.set(name, copy)
      count(name.length + copy.oid.length)
      size.files += copy.files
      size.bytes += copy.bytes
      size.depth = Math.max(size.depth, copy.depth + 1)
    }
    await pace()
    if (size.files > MAX_SOURCE_FILES || size.depth > MAX_PATH_DEPTH) throw tooLarge(address)
    byteMeter(address)(size.bytes)
    if (tree.size === 0) return undefined
    const oid = source.isRepository && isSameTree(original, tree) ? writer.copyTree(entry.oid) : writer.addTree(tree)
    return { mode: MODE.folder, oid, ...size }
  }

  async function copyOf(entry: Entry, path: string, leftBehind?: string[]): Promise<Copy | undefined> {
    await pace()
    if (isFolder(entry)) return copyFolder(entry, `${path}/`, leftBehind)
    const bytes = await source.objects.blob(entry.oid)
    if (path !== CONFIG) {
      const kind = { isProse: isProse(path) }
      const text = (kind.isProse ? proseMayHoldKey : mayHoldKey)(bytes) ? decodeLossy(bytes) : undefined
      const safe = text && withoutKeys(text, kind)
      if (safe !== text) leftBehind?.push(`${path}: ${REDACTED}`)
      const mode = entry.mode === MODE.program ? MODE.program : MODE.file
      return safe && safe !== text ? fileOf(mode, Buffer.from(safe)) : fileOf(mode, bytes, entry.oid)
    }
    try {
      const { text, dropped } = portableConfig(decodeText(bytes, path), UNNAMED)
      leftBehind?.push(...dropped.map((key) => `${path}: ${key}`))
      return fileOf(MODE.file, Buffer.from(text))
    } catch (error) {
      // An old version with a broken configuration does without one.
      if (leftBehind) throw error
      return undefined
    }
  }

  return async (oid, leftBehind) =>
    (await copyFolder({ mode: MODE.folder, oid }, '', leftBehind))?.oid ?? writer.addTree(new Map())
}

/** A name with U+FFFD may stand for other bytes, which must not be copied. */
function isSameTree(original: Tree, copy: Tree): boolean {
  return original.entries().every(([name, entry]) => sameEntry(entry, copy.get(name)) && !name.includes('\uFFFD'))
}
