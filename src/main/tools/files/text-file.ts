import { accessSync, constants, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { writeFileSync as replaceFileSync } from 'atomically'
import { fail } from '../../../shared/errors.ts'
import { realPathOf } from '../../base/paths.ts'
import { tooLarge } from '../../documents/too-large.ts'
import { requireText, textOf } from '../../text/decode.ts'
import { MAX_EDIT_BYTES } from './seen.ts'

/** The bytes that a change starts from. Nothing if there is no such file. */
export function readEditable(path: string): Buffer | undefined {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) return undefined
  if (!stats.isFile()) throw fail('invalid', 'tools.errors.notAFile', { path })
  if (stats.size > MAX_EDIT_BYTES) throw tooLarge(path, MAX_EDIT_BYTES)
  const bytes = readFileSync(path)
  // Replacing the file would succeed even if it is read-only.
  accessSync(path, constants.W_OK)
  return bytes
}

/** Their text, BOM included. */
export function editableText(bytes: Buffer | undefined, file: string): string {
  return bytes ? requireText(textOf(bytes), file) : ''
}

export function isSame(one: Buffer | undefined, other: Buffer | undefined): boolean {
  return one && other ? one.equals(other) : one === other
}

/**
 * Replaces or removes a file, keeping its mode, owner and hard links, unless it is no longer as expected.
 * It does not yield, so no other chat can come between the look and the write.
 */
export function replaceIfUnchanged(path: string, expected: Buffer | undefined, next: Buffer | undefined): boolean {
  if (realPathOf(path) !== path || !isSame(readEditable(path), expected)) return false
  if (!next) rmSync(path, { force: true })
  // A new file in its place would leave its other hard links with the old text.
  else if (expected && statSync(path).nlink > 1) writeFileSync(path, next)
  else replaceFileSync(path, next)
  return true
}
