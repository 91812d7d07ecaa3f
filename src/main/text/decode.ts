import { isUtf8 } from 'node:buffer'
import { fail } from '../../shared/errors.ts'

/** The text of a UTF-8 file, without its BOM. `file` names it in the error. */
export function decodeText(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw fail('invalid', 'common.errors.notUtf8', { file })
  }
}

/** The text of a file that is not binary, with its BOM if it has one. */
export function textOf(bytes: Buffer | undefined): string | undefined {
  return bytes && !bytes.includes(0) && isUtf8(bytes) ? bytes.toString() : undefined
}
