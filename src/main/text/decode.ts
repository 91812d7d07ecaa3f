import { isAscii, isUtf8 } from 'node:buffer'
import { createRequire } from 'node:module'
import { getBOMEncoding, labelToName, legacyHookDecode } from '@exodus/bytes/encoding.js'
import type * as Detector from 'jschardet'
import { fail } from '../../shared/errors.ts'

const require = createRequire(import.meta.url)

// Other spellings, such as cp932 and cp949, make the detector give names that the decoder rejects.
const includeEncodings = ['utf-8', 'gb18030', 'big5hkscs', 'shift_jis_2004', 'euc-kr', 'windows-1251', 'windows-1252']

export interface Decoded {
  /** Without its BOM. Bytes that the encoding lacks are U+FFFD. */
  text: string
  /** Such as `UTF-8`, `UTF-16LE` or `windows-1252`. */
  encoding: string
}

/** Nothing if the bytes are binary. */
export function decode(bytes: Uint8Array): Decoded | undefined {
  // Over a megabyte of code, which a command that reads no file need not load.
  const { chardet } = require('jschardet') as typeof Detector
  // By default the detector samples the start, and misses a late emoji.
  const guess = chardet.detect(bytes, { maxBytes: bytes.length + 1, includeEncodings }).encoding ?? 'utf-8'
  const text = legacyHookDecode(bytes, guess)
  if (text.includes('\0')) return undefined
  // ASCII fits every encoding, and the detector names any. As UTF-8 it can take whatever an edit adds.
  if (text.length === bytes.length && isAscii(bytes)) return { text, encoding: 'UTF-8' }
  return { text, encoding: labelToName(getBOMEncoding(bytes) ?? guess) ?? guess }
}

/** For text that is only shown or searched, where a few unreadable bytes do no harm. */
export const decodeLossy = (bytes: Uint8Array): string | undefined => decode(bytes)?.text

/** For text that is obeyed, compared or written back: nothing if any byte would be lost. */
export function decodeWhole(bytes: Uint8Array): string | undefined {
  const text = decodeLossy(bytes)
  return text?.includes('\uFFFD') && !isUtf8(bytes) ? undefined : text
}

/** The text of a file, without its BOM. `file` names it in the error. */
export function decodeText(bytes: Uint8Array, file: string): string {
  return requireText(decodeWhole(bytes), file)
}

export function requireText(text: string | undefined, file: string): string {
  if (text === undefined) throw fail('invalid', 'common.errors.notText', { file })
  return text
}

/** The text of a file that is not binary, with its BOM if it has one. */
export function textOf(bytes: Uint8Array | undefined): string | undefined {
  const text = bytes && decodeWhole(bytes)
  return bytes && text !== undefined && getBOMEncoding(bytes) ? `\uFEFF${text}` : text
}
