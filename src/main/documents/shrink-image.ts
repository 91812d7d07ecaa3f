import { createJimp } from '@jimp/core'
import jpeg from '@jimp/js-jpeg'
import png from '@jimp/js-png'
import { methods } from '@jimp/plugin-resize'
import { SHRINK, shrunkSize } from '../../shared/images.ts'

const Jimp = createJimp({ formats: [jpeg, png], plugins: [methods] })
const WHITE = 0xffffffff

/** A PNG or JPEG as a smaller JPEG, turned as its EXIF data says. */
export async function shrinkImage(bytes: Uint8Array): Promise<Uint8Array> {
  const image = await Jimp.fromBuffer(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))
  const { width, height } = shrunkSize(image)
  if (width !== image.width || height !== image.height) image.resize({ w: width, h: height })
  // JPEG would turn what is transparent black.
  const opaque = image.hasAlpha() ? new Jimp({ width, height, color: WHITE }).composite(image) : image
  return opaque.getBuffer('image/jpeg', { quality: SHRINK.quality * 100 })
}
