import { createJimp } from '@jimp/core'
import bmp from '@jimp/js-bmp'
import jpeg from '@jimp/js-jpeg'
import png from '@jimp/js-png'
import { methods } from '@jimp/plugin-resize'
import { SHRINK, shrunkSize } from '../../shared/images.ts'

const Jimp = createJimp({ formats: [jpeg, png, bmp], plugins: [methods] })
const WHITE = 0xffffffff

/** Four bytes a pixel: red, green, blue and alpha. */
export interface Bitmap {
  width: number
  height: number
  data: Uint8Array | Uint8ClampedArray
}

const bufferOf = (bytes: Bitmap['data']): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)

/** A PNG, JPEG or BMP as a smaller JPEG, turned as its EXIF data says. */
export async function shrinkImage(bytes: Uint8Array): Promise<Uint8Array> {
  return jpegOf((await Jimp.fromBuffer(bufferOf(bytes))).bitmap)
}

export async function jpegOf(bitmap: Bitmap): Promise<Uint8Array> {
  const image = new Jimp({ width: bitmap.width, height: bitmap.height, data: bufferOf(bitmap.data) })
  const { width, height } = shrunkSize(image)
  if (width !== image.width || height !== image.height) image.resize({ w: width, h: height })
  // JPEG would turn what is transparent black.
  const opaque = image.hasAlpha() ? new Jimp({ width, height, color: WHITE }).composite(image) : image
  return opaque.getBuffer('image/jpeg', { quality: SHRINK.quality * 100 })
}
