import { fail } from '../../shared/errors.ts'
import { unpacksToMoreThan } from '../git/unpacked-size.ts'

export const MAX_SOURCE_FILES = 50_000
const MAX_SOURCE_MEGABYTES = 300

const CLUTTER = new Set(['.git', 'node_modules', '.venv', '__pycache__', '__macosx', '.ds_store', 'thumbs.db'])

/** A file of a folder, an archive or a commit. */
export interface SourceFile {
  /** Relative, with `/`. */
  path: string
  bytes: number
  executable: boolean
  /** A link or a submodule, which is never installed. */
  link?: boolean
  /** For a link that stays inside the source: the path that it leads to. */
  target?: string
  read(): Promise<Uint8Array>
}

/** Folders and files that tools leave behind, and that are no part of a skill. */
export function isClutter(name: string): boolean {
  return CLUTTER.has(name.toLowerCase())
}

/** Gathers a source's files, and stops as soon as one would leave its folder or there are too many. */
export async function collectFiles(source: string, files: AsyncIterable<SourceFile>): Promise<SourceFile[]> {
  const collected = new Map<string, SourceFile>()
  for await (const file of files) {
    const names = file.path.split('/')
    if (names.some((name) => ['', '.', '..'].includes(name) || name.includes('\\'))) {
      throw fail('invalid', 'skillInstall.escapes', { source, path: file.path })
    }
    if (names.some(isClutter)) continue
    if (collected.has(file.path)) throw fail('invalid', 'skillInstall.twice', { source, path: file.path })
    collected.set(file.path, file)
    if (collected.size > MAX_SOURCE_FILES) throw tooLarge(source)
  }
  return [...collected.values()]
}

export function tooLarge(source: string): Error {
  return fail('invalid', 'skillInstall.sourceTooLarge', {
    source,
    files: MAX_SOURCE_FILES,
    megabytes: MAX_SOURCE_MEGABYTES,
  })
}

/** Refuses a git pack or loose object that would unpack to more than a source may hold. */
export async function assertUnpacksWithinLimit(
  source: string,
  file: string,
  bytes: Uint8Array,
  signal?: AbortSignal,
): Promise<void> {
  if (await unpacksToMoreThan(MAX_SOURCE_MEGABYTES * 2 ** 20, file, bytes, signal)) throw tooLarge(source)
}

/** Makes a function that counts bytes, and throws once a source has had too many. */
export function byteMeter(source: string): (bytes: number) => void {
  let total = 0
  return (bytes) => {
    total += bytes
    if (total > MAX_SOURCE_MEGABYTES * 2 ** 20) throw tooLarge(source)
  }
}
