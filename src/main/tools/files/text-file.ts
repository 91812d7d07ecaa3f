import { isUtf8 } from 'node:buffer'
import { accessSync, constants, readFileSync, statSync } from 'node:fs'
import { writeFileSync } from 'atomically'
import { fail } from '../../../shared/errors.ts'
import { tooLarge } from '../too-large.ts'
import { MAX_EDIT_BYTES } from './seen.ts'

/** The text that a change starts from, BOM included. Nothing if there is no such file. */
export function readEditable(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) return undefined
  if (!stats.isFile()) throw fail('invalid', 'tools.errors.notAFile', { path })
  if (stats.size > MAX_EDIT_BYTES) throw tooLarge(path, MAX_EDIT_BYTES)
  const bytes = readFileSync(path)
  if (!isUtf8(bytes)) throw fail('invalid', 'common.errors.notUtf8', { file: path })
  // Replacing the file would succeed even if it is read-only.
  accessSync(path, constants.W_OK)
  return bytes.toString()
}

/** All or nothing, keeping the file's mode and owner. */
export function saveText(path: string, text: string): void {
  writeFileSync(path, text)
}
