import { fail } from '../../shared/errors.ts'

/** The text of a UTF-8 file, without its BOM. `file` names it in the error. */
export function decodeText(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw fail('invalid', 'common.errors.notUtf8', { file })
  }
}
