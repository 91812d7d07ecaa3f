import { createReadStream } from 'node:fs'
import { buffer } from 'node:stream/consumers'
import type { PreviewFile, PreviewText } from '../../shared/contract/previews.ts'
import { decode } from '../text/decode.ts'

export const MAX_TEXT_BYTES = 2_000_000
/** In the encodings that are read, no byte below this one is the later part of a character. */
const LOWEST_TRAIL_BYTE = 0x30

/** Reads only as much as is shown, so a file of any size opens at once. Nothing if it is not text. */
export async function startOfText({ path }: PreviewFile): Promise<PreviewText | undefined> {
  const bytes = await buffer(createReadStream(path, { end: MAX_TEXT_BYTES }))
  const isCut = bytes.length > MAX_TEXT_BYTES
  // Half a character at the end would make UTF-8 look like another encoding.
  const decoded = decode(isCut ? bytes.subarray(0, bytes.findLastIndex(startsCharacter)) : bytes)
  return decoded && { text: decoded.text, isCut }
}

const startsCharacter = (byte: number): boolean => byte < LOWEST_TRAIL_BYTE
