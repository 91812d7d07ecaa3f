import { extname } from 'node:path'
import { causeOf, fail } from '../../shared/errors.ts'
import { SHRINK } from '../../shared/images.ts'
import { jobRunner } from '../base/jobs.ts'
import type { Image } from '../base/tool.ts'
import { decodeText } from '../text/decode.ts'
import type { Jobs } from './jobs.ts'
import { tooLarge } from './too-large.ts'

export const MAX_DOCUMENT_BYTES: number = 64 * 1024 * 1024
const MAX_IMAGE_BYTES = 20 * 1024 * 1024

const CONVERTED = ['pdf', 'docx', 'xlsx'] as const
const IMAGE_NAME = /\.(png|jpe?g|gif|webp)$/i
// Providers reject an image whose stated type is wrong, and files are often misnamed.
const IMAGE_SIGNATURES = { png: /^\x89PNG/, jpeg: /^\xFF\xD8\xFF/, gif: /^GIF8[79]a/, webp: /^RIFF.{4}WEBP/s }

const runJob = jobRunner<Jobs>('documents-worker')

function formatOf(name: string): (typeof CONVERTED)[number] | undefined {
  return CONVERTED.find((format) => extname(name).toLowerCase() === `.${format}`)
}

/** Whether the file needs more than decoding to be read. */
export function isDocument(name: string): boolean {
  return IMAGE_NAME.test(name) || formatOf(name) !== undefined
}

/** An image goes with every later request, and providers refuse large ones. */
async function smallImage(type: string, bytes: Buffer, signal: AbortSignal | undefined): Promise<Image> {
  const canShrink = bytes.length > SHRINK.aboveBytes && (type === 'png' || type === 'jpeg')
  // The provider may well read a file that this decoder cannot.
  const shrunk = canShrink && (await runJob('shrinkImage', bytes, signal).catch(() => signal?.throwIfAborted()))
  if (!shrunk || shrunk.length >= bytes.length) return { mediaType: `image/${type}`, base64: bytes.toString('base64') }
  return { mediaType: 'image/jpeg', base64: Buffer.from(shrunk).toString('base64') }
}

export async function readDocument(
  file: string,
  bytes: Uint8Array,
  signal?: AbortSignal,
): Promise<{ text: string } | { image: Image }> {
  if (bytes.length > MAX_DOCUMENT_BYTES) throw tooLarge(file, MAX_DOCUMENT_BYTES)
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
  const start = buffer.toString('latin1', 0, 12)
  const imageType = Object.entries(IMAGE_SIGNATURES).find(([, signature]) => signature.test(start))?.[0]
  if (imageType) {
    if (bytes.length > MAX_IMAGE_BYTES) throw tooLarge(file, MAX_IMAGE_BYTES)
    return { image: await smallImage(imageType, buffer, signal) }
  }

  const format = formatOf(file)
  if (!format) {
    if (IMAGE_NAME.test(file)) throw fail('invalid', 'tools.errors.notAnImage', { file })
    if (buffer.includes(0)) throw fail('invalid', 'tools.errors.binary', { file })
    return { text: decodeText(bytes, file) }
  }
  const text = await runJob(format, bytes, signal).catch((error: unknown) => {
    signal?.throwIfAborted()
    throw fail('invalid', 'tools.errors.unreadable', { file, cause: causeOf(error) })
  })
  if (!text.trim()) throw fail('invalid', 'tools.errors.noText', { file })
  return { text }
}
