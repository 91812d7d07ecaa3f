import iconv from 'iconv-lite'
import { fail } from '../../shared/errors.ts'
import { decode, textOf } from './decode.ts'

/**
 * `text` in the encoding of `original`, or in UTF-8 for a new file. As with `textOf`, a BOM is part of the text.
 * Refuses if the encoding cannot hold the text, or if writing would alter bytes that the change does not touch.
 */
export function encodeLike(original: Uint8Array | undefined, text: string, file: string): Buffer {
  const encoding = (original && decode(original)?.encoding) ?? 'UTF-8'
  if (!original || encoding === 'UTF-8') return Buffer.from(text)
  const encode = (some: string): Buffer => Buffer.from(iconv.encode(some, encoding, { addBOM: false }))
  const survives = (some: string): boolean => iconv.decode(encode(some), encoding, { stripBOM: false }) === some
  if (!encode(textOf(original) ?? '').equals(original)) {
    throw fail('invalid', 'common.errors.cannotRewrite', { file, encoding })
  }
  if (!survives(text)) {
    const character = [...new Set(text)].find((one) => !survives(one)) ?? ''
    throw fail('invalid', 'common.errors.cannotEncode', { file, encoding, character })
  }
  return encode(text)
}
