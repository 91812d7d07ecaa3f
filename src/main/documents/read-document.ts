import { causeOf, fail, messageOf } from '../../shared/errors.ts'
import { SHRINK } from '../../shared/images.ts'
import { jobRunner } from '../base/jobs.ts'
import { sha256 } from '../base/sha256.ts'
import type { Image, ToolResult } from '../base/tool.ts'
import { decode } from '../text/decode.ts'
import type { Source } from './convert.ts'
import { documentFormatOf, imageFormatOf, type ImageFormat, isImageName } from './formats.ts'
import type { Jobs } from './jobs.ts'
import { scannedPageMark, scannedPagesIn } from './scanned-pages.ts'
import type { Sheet } from './sheets.ts'
import { MAX_DOCUMENT_BYTES, tooLarge } from './too-large.ts'

const MAX_IMAGE_BYTES = 20 * 1024 * 1024
/** As many as one request holds. */
const MAX_ATTACHED_PAGES = 20
/** Below this, decoding takes less time than starting a thread. */
const SMALL_TEXT_BYTES = 4 * 1024 * 1024
const OLD_OFFICE_NAME = /\.(doc|ppt|wps|pages|numbers|key)$/i

export interface TextReading {
  text: string
  /** Set for a text file, whose `text` is then the file itself rather than drawn from it. */
  encoding?: string
  /** It is a PDF or a TIFF, and `readPages` can show its pages. */
  hasPages?: boolean
}

export type Reading = TextReading | { image: Image }

export type Attached = { text: string; pages: { page: number; image: Image }[] } | { image: Image }

const runJob = jobRunner<Jobs>('documents-worker')

/** What the model is given for a file, whether it is attached, read or fetched. */
export async function readDocument(file: string, bytes: Uint8Array, signal?: AbortSignal): Promise<Reading> {
  if (bytes.length > MAX_DOCUMENT_BYTES) throw tooLarge(file, MAX_DOCUMENT_BYTES)
  const imageFormat = imageFormatOf(bytes)
  if (imageFormat) return readImage(file, imageFormat, bytes, signal)
  const format = documentFormatOf(file, bytes)
  if (format) {
    const text = await convert({ format, bytes }, signal).catch(unreadable(file, signal))
    return { text: text.trim() ? text : '(It has no text.)', ...(format === 'pdf' && { hasPages: true }) }
  }
  if (isImageName(file)) throw fail('invalid', 'tools.errors.notAnImage', { file })
  const decoded = bytes.length <= SMALL_TEXT_BYTES ? decode(bytes) : await runJob('decode', bytes, signal)
  if (decoded) return decoded
  throw fail('invalid', OLD_OFFICE_NAME.test(file) ? 'tools.errors.otherFormat' : 'tools.errors.binary', { file })
}

/** The document converted last. A long one is read in many parts, one after another. */
let latest: { key: string; text: string } | undefined

async function convert(source: Source, signal: AbortSignal | undefined): Promise<string> {
  const key = `${source.format} ${await sha256(source.bytes)}`
  if (latest?.key === key) return latest.text
  const text = await runJob('documentText', source, signal)
  latest = { key, text }
  return text
}

/** An encoding is a guess unless it is UTF-8, so the model is told of it. */
export function encodingNote({ encoding }: TextReading): string {
  return encoding && encoding !== 'UTF-8' ? `[Encoding: ${encoding}]\n` : ''
}

/** Pages of a PDF or TIFF as pictures. They count from 1. */
export async function readPages(
  file: string,
  bytes: Uint8Array,
  pages: number[],
  signal?: AbortSignal,
): Promise<Image[]> {
  if (!pages.length) return []
  const pictures = await runJob('pictures', { bytes, pages }, signal).catch(unreadable(file, signal))
  return pictures.map((picture) => imageOf('jpeg', picture))
}

/** A part of a file's text, with a picture of each scanned page in it. */
export async function withScannedPages(
  text: string,
  { name, bytes }: { name: string; bytes: Uint8Array },
  signal: AbortSignal,
): Promise<ToolResult> {
  const pages = scannedPagesIn(text)
  if (!pages.length) return { text }
  return readPages(name, bytes, pages, signal).then(
    (images) => ({ text: `${text}\n[The pictures show page ${pages.join(', ')}.]`, images }),
    (error: unknown) => {
      signal.throwIfAborted()
      return { text: `${text}\n[The pages cannot be shown as pictures. ${messageOf(error)}]` }
    },
  )
}

/** What is stored of an attached file. The model cannot ask for more of it later, so scanned pages are drawn now. */
export async function readAttachment(file: string, bytes: Uint8Array): Promise<Attached> {
  const reading = await readDocument(file, bytes)
  if ('image' in reading) return reading
  const numbers = reading.hasPages ? scannedPagesIn(reading.text).slice(0, MAX_ATTACHED_PAGES) : []
  // The text still marks a page that cannot be drawn, and the user is told of it.
  const images = await readPages(file, bytes, numbers).catch(() => [])
  const pages = images.map((image, at) => ({ page: numbers[at] ?? 0, image }))
  return { text: encodingNote(reading) + reading.text, pages }
}

/** A workbook's cells, for showing it. */
export async function readSheets(file: string, bytes: Uint8Array, signal?: AbortSignal): Promise<Sheet[]> {
  return runJob('sheets', bytes, signal).catch(unreadable(file, signal))
}

function unreadable(file: string, signal: AbortSignal | undefined): (error: unknown) => never {
  return (error) => {
    signal?.throwIfAborted()
    throw fail('invalid', 'tools.errors.unreadable', { file, cause: causeOf(error) })
  }
}

function imageOf(format: ImageFormat, bytes: Uint8Array): Image {
  const base64 = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('base64')
  return { mediaType: `image/${format}`, base64 }
}

async function readImage(file: string, format: ImageFormat, bytes: Uint8Array, signal?: AbortSignal): Promise<Reading> {
  if (format === 'heic' || format === 'tiff' || format === 'bmp') {
    const length = format === 'tiff' ? await runJob('countTiffPages', bytes, signal).catch(unreadable(file, signal)) : 1
    const [image] = length > 1 ? [] : await readPages(file, bytes, [1], signal)
    if (image) return { image }
    return { text: Array.from({ length }, (_, index) => scannedPageMark(index + 1)).join('\n'), hasPages: true }
  }
  if (bytes.length > MAX_IMAGE_BYTES) throw tooLarge(file, MAX_IMAGE_BYTES)
  // An image goes with every later request, and providers refuse large ones.
  const canShrink = bytes.length > SHRINK.aboveBytes && (format === 'png' || format === 'jpeg')
  // The provider may well read a file that this decoder cannot.
  const shrunk = canShrink && (await runJob('shrinkImage', bytes, signal).catch(() => signal?.throwIfAborted()))
  return { image: shrunk && shrunk.length < bytes.length ? imageOf('jpeg', shrunk) : imageOf(format, bytes) }
}
