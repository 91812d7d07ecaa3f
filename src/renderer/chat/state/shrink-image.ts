const MAX_UNTOUCHED_BYTES = 2 ** 20
const MAX_PIXELS = 4_000_000
const JPEG_QUALITY = 0.85

/** An image goes with every later request, and providers refuse large ones. Other files come back as they are. */
export async function shrinkImage(file: File): Promise<Blob> {
  if (file.size <= MAX_UNTOUCHED_BYTES || !/^image\/(jpeg|png|webp)$/.test(file.type)) return file
  const image = await createImageBitmap(file)
  const scale = Math.min(1, Math.sqrt(MAX_PIXELS / (image.width * image.height)))
  const canvas = new OffscreenCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale))
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D
  // JPEG would turn what is transparent black.
  context.fillStyle = 'white'
  context.fillRect(0, 0, canvas.width, canvas.height)
  context.imageSmoothingQuality = 'high'
  context.drawImage(image, 0, 0, canvas.width, canvas.height)
  image.close()
  const shrunk = await canvas.convertToBlob({ type: 'image/jpeg', quality: JPEG_QUALITY })
  return shrunk.size < file.size ? shrunk : file
}
