import type { Stats } from 'node:fs'
import { codeOf } from '../../../shared/errors.ts'
import type { FileState, State } from '../state.ts'
import type { Contents } from '../store/contents.ts'

export const MODE_BITS = 0o7777

/** File systems stamp times by a clock that ticks this slowly: most, and those that count whole seconds. */
const TICK_MS = { fine: 20, coarse: 2000 }

/** Errors that are about one file, which is then not kept. Any other, such as a full disk, ends the scan. */
const ABOUT_THE_FILE = new Set([
  'EACCES',
  'EPERM',
  'ENOENT',
  'ENOTDIR',
  'EISDIR',
  'EBUSY',
  'EXDEV',
  'EMLINK',
  'ENOTSUP',
])

export function isUnchanged(known: State | undefined, stats: Stats): boolean {
  return (
    known?.kind === 'file' &&
    known.ctime === stats.ctimeMs &&
    known.mtime === stats.mtimeMs &&
    known.size === stats.size &&
    known.inode === stats.ino &&
    known.mode === (stats.mode & MODE_BITS)
  )
}

/** A file whose content is not kept yet. */
export function fileStateOf({ mode, size, mtimeMs, ctimeMs, ino }: Stats): FileState {
  const isSettled = Date.now() - ctimeMs > (ctimeMs % 10 === 0 ? TICK_MS.coarse : TICK_MS.fine)
  const ctime = isSettled ? ctimeMs : undefined
  return { kind: 'file', mode: mode & MODE_BITS, size, mtime: mtimeMs, inode: ino, ctime, content: undefined }
}

/** Puts a file into the store, as a copy or else as a link, and gives the name of its content if that worked. */
export async function capture(
  contents: Contents,
  path: string,
  stats: Stats,
  hasRoom: boolean,
): Promise<string | undefined> {
  // iCloud and OneDrive leave a file with no blocks in place of one that is only online. Reading it would download it.
  if (process.platform !== 'linux' && stats.blocks === 0 && stats.size > stats.blksize) return undefined
  try {
    return hasRoom ? await contents.copy(path, stats.size) : contents.link(path, stats)
  } catch (error) {
    if (ABOUT_THE_FILE.has(codeOf(error) ?? '')) return undefined
    throw error
  }
}
