import type { IFD } from 'utif2'
import { imageFormatOf } from './formats.ts'
import { type Bitmap, jpegOf, shrinkImage } from './shrink-image.ts'

/** Decoded pixels lie outside the heap that the worker limits. */
const MAX_PIXELS = 120_000_000

/** One JPEG for each page of a PDF or TIFF, counted from 1, or for a photo that providers do not take as it is. */
export async function picturesOf({ bytes, pages }: { bytes: Uint8Array; pages: number[] }): Promise<Uint8Array[]> {
  const format = imageFormatOf(bytes)
  if (format === 'bmp') return [await shrinkImage(bytes)]
  const draw = format === 'heic' ? drawHeic : format === 'tiff' ? drawTiff : (await import('./pdf-pages.ts')).drawPage
  const pictures: Uint8Array[] = []
  for (const page of pages) pictures.push(await jpegOf(await draw(bytes, page)))
  return pictures
}

function checkSize(width: number, height: number): void {
  if (width * height > MAX_PIXELS) throw new Error(`It has more than ${MAX_PIXELS / 1e6} megapixels.`)
}

async function drawHeic(bytes: Uint8Array): Promise<Bitmap> {
  const { default: decodeHeic } = await import('heic-decode')
  const [image] = await decodeHeic.all({ buffer: bytes })
  if (!image) throw new Error('It holds no picture.')
  // The library's types leave out the size.
  const { width, height } = image as typeof image & Bitmap
  checkSize(width, height)
  return image.decode()
}

const tagOf = (page: IFD, tag: number): number | undefined => (page[`t${tag}`] as number[] | undefined)?.[0]
const TAG = { kind: 254, width: 256, height: 257, colours: 262, orientation: 274 }
/** By orientation. Scanners store a page as it was fed. */
const QUARTER_TURNS: Record<number, number> = { 6: 1, 3: 2, 8: 3 }
const CMYK = 5
const THUMBNAIL = 1

export async function tiffPages(bytes: Uint8Array): Promise<IFD[]> {
  const { default: tiff } = await import('utif2')
  return tiff.decode(Buffer.from(bytes)).filter((page) => tagOf(page, TAG.width) && tagOf(page, TAG.kind) !== THUMBNAIL)
}

async function drawTiff(bytes: Uint8Array, number: number): Promise<Bitmap> {
  const [{ default: tiff }, pages] = await Promise.all([import('utif2'), tiffPages(bytes)])
  const page = pages[number - 1]
  if (!page) throw new Error(`It has only ${pages.length} pages.`)
  checkSize(tagOf(page, TAG.width) ?? 0, tagOf(page, TAG.height) ?? 0)
  tiff.decodeImage(Buffer.from(bytes), page)
  const data = tagOf(page, TAG.colours) === CMYK ? fromInks(page) : tiff.toRGBA8(page)
  let bitmap: Bitmap = { width: page.width, height: page.height, data }
  for (let turns = QUARTER_TURNS[tagOf(page, TAG.orientation) ?? 1] ?? 0; turns > 0; turns--) bitmap = turned(bitmap)
  return bitmap
}

/** A quarter turn clockwise. */
function turned({ width, height, data }: Bitmap): Bitmap {
  const pixels = new Uint32Array(data.buffer, data.byteOffset, width * height)
  const moved = pixels.map((_, at) => pixels[(height - 1 - (at % height)) * width + Math.floor(at / height)] ?? 0)
  return { width: height, height: width, data: new Uint8Array(moved.buffer) }
}

/** The library converts CMYK only in a browser. */
function fromInks({ data, width, height }: IFD): Uint8Array {
  if (data.length !== width * height * 4) throw new Error('Its kind of CMYK is not supported.')
  const black = (at: number): number => data[at - (at % 4) + 3] ?? 0
  return data.map((ink, at) => (at % 4 === 3 ? 255 : ((255 - ink) * (255 - black(at))) / 255))
}
