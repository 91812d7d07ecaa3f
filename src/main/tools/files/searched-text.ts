import { lstatSync, readFileSync } from 'node:fs'
import { documentText } from '../../documents/convert.ts'
import { documentFormatOf, imageFormatOf } from '../../documents/formats.ts'
import { MAX_DOCUMENT_BYTES } from '../../documents/too-large.ts'
import { decode } from '../../text/decode.ts'

/** Why a file, or a part of it, was not searched. */
export type Gap =
  | 'pictures'
  | 'binary files'
  | 'links and devices'
  | 'too large'
  | 'damaged, locked or unreadable'
  | 'scanned pages of'
  | 'out of time'

/** The text that `read_file` gives for a file, so that line numbers agree. Call it only in a worker thread. */
export async function searchedText(path: string): Promise<{ text: string } | { gap: Gap }> {
  try {
    const stats = lstatSync(path)
    // A link could lead out of the folder that may be searched.
    if (!stats.isFile()) return { gap: 'links and devices' }
    if (stats.size > MAX_DOCUMENT_BYTES) return { gap: 'too large' }
    const bytes = readFileSync(path)
    if (imageFormatOf(bytes)) return { gap: 'pictures' }
    const format = documentFormatOf(path, bytes)
    return format ? { text: await documentText({ format, bytes }) } : (decode(bytes) ?? { gap: 'binary files' })
  } catch {
    return { gap: 'damaged, locked or unreadable' }
  }
}
