import { randomUUID } from 'node:crypto'
import {
  closeSync,
  fdatasync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import type { BigIntStats } from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import pLimit from 'p-limit'
import { codeOf } from '../../shared/errors.ts'
import { retryWhileLocked } from '../base/file-locks.ts'

const PARALLEL_FLUSHES = 4

/** Where a repository's half-written files live, so that a crash leaves none among the agent's own. */
export const scratchOf = (gitDir: string): string => join(gitDir, 'prentice-tmp')

export const movePath = (from: string, to: string): void => retryWhileLocked(() => renameSync(from, to))

/** Removes a file or a folder, if it is there. */
export const removePath = (path: string): void => retryWhileLocked(() => rmSync(path, { recursive: true, force: true }))

/** Replaces a file in one move: after a crash it holds the old bytes or the new ones. */
export function replaceFile(
  gitDir: string,
  file: string,
  bytes: Uint8Array | string,
  { mode = 0o666, flush = true } = {},
): void {
  const temporary = join(scratchOf(gitDir), randomUUID())
  for (const path of [temporary, file]) mkdirSync(dirname(path), { recursive: true })
  try {
    writeFileSync(temporary, bytes, { mode, flush })
    movePath(temporary, file)
  } catch (error) {
    removePath(temporary)
    throw error
  }
}

/** Flushing files together, once all are written, is many times quicker than flushing each in turn. */
export async function flushFiles(files: string[]): Promise<void> {
  await pLimit(PARALLEL_FLUSHES).map(files, async (file) => {
    const descriptor = retryWhileLocked(() => openSync(file, 'r+'))
    await promisify(fdatasync)(descriptor).finally(() => closeSync(descriptor))
  })
}

export function unlessMissing<Value>(read: () => Value): Value | undefined {
  try {
    return read()
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined
    throw error
  }
}

export const readIfThere = (file: string): Buffer | undefined => unlessMissing(() => readFileSync(file))

export const statIfThere = (file: string): BigIntStats | undefined =>
  unlessMissing(() => lstatSync(file, { bigint: true, throwIfNoEntry: false }))
