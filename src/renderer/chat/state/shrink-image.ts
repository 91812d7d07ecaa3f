import { SHRINK, shrunkSize } from '../../../shared/images.ts'

/** The core shrinks images too, but the page is faster at it, and reads WebP. Other files come back as they are. */
export async function shrinkImage(file: File): Promise<Blob> {
  if (file.size <= SHRINK.aboveBytes || !/^image\/(jpeg|png|webp)$/.test(file.type)) return file
  const image = await createImageBitmap(file)
  const { width, height } = shrunkSize(image)
  const canvas = new OffscreenCanvas(width, height)
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D
  // JPEG would turn what is transparent black.
  context.fillStyle = 'white'
  context.fillRect(0, 0, canvas.width, canvas.height)
  context.imageSmoothingQuality = 'high'
  context.drawImage(image, 0, 0, canvas.width, canvas.height)
  image.close()
  const shrunk = await canvas.convertToBlob({ type: 'image/jpeg', quality: SHRINK.quality })
  return shrunk.size < file.size ? shrunk : file
}
