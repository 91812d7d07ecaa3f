import { lstatSync, readFileSync } from 'node:fs'
import { documentText } from '../../documents/convert.ts'
import { documentFormatOf, imageFormatOf } from '../../documents/formats.ts'
import { readDocument } from '../../documents/read-document.ts'
import { MAX_DOCUMENT_BYTES } from '../../documents/too-large.ts'
import { decode } from '../../text/decode.ts'

/** A larger document gets a thread that can be ended, so that it cannot take the whole search down with it. */
const SMALL_DOCUMENT_BYTES = 512 * 1024

/** Why a file, or a part of it, was not searched. */
export type Gap =
  | 'pictures'
  | 'binary files'
  | 'links and devices'
  | 'too large'
  | 'damaged, locked or unreadable'
  | 'scanned pages of'
  | 'out of time'

/**
 * The text that `read_file` gives for a file, so that line numbers agree. It may be empty if the file has no match.
 * Call it only in a worker thread.
 */
export async function searchedText(
  path: string,
  deadline: number,
  mayMatch: (bytes: Buffer) => boolean,
): Promise<{ text: string } | { gap: Gap }> {
  try {
    const stats = lstatSync(path)
    // A link could lead out of the folder that may be searched.
    if (!stats.isFile()) return { gap: 'links and devices' }
    if (stats.size > MAX_DOCUMENT_BYTES) return { gap: 'too large' }
    const bytes = readFileSync(path)
    if (imageFormatOf(bytes)) return { gap: 'pictures' }
    const format = documentFormatOf(path, bytes)
    if (!format) return mayMatch(bytes) ? (decode(bytes) ?? { gap: 'binary files' }) : { text: '' }
    if (bytes.length <= SMALL_DOCUMENT_BYTES) return { text: await documentText({ format, bytes }) }
    const reading = await readDocument(path, bytes, AbortSignal.timeout(Math.max(0, deadline - Date.now())))
    return 'text' in reading ? reading : { gap: 'pictures' }
  } catch (error) {
    return { gap: (error as Error).name === 'TimeoutError' ? 'out of time' : 'damaged, locked or unreadable' }
  }
}
