import { Image } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { api } from '../lib/api.ts'

/** Twice its size on the screen. */
const SIDE_PX = 76
/** Each takes about 2 KB. */
const KEPT_THUMBNAILS = 2000

interface Picture {
  chatId: string
  id: string
}

const thumbnails = new Map<string, string>()
/** One is made at a time, so that many photos never hold up the chat's own requests. */
let making: Promise<unknown> = Promise.resolve()

export function Thumbnail({ chatId, id }: Picture): ReactNode {
  const [dataUrl, setDataUrl] = useState(() => thumbnails.get(id))
  useEffect(() => {
    if (dataUrl) return
    let wanted = true
    making = making
      .then(async () => wanted && setDataUrl(thumbnails.get(id) ?? (await makeThumbnail({ chatId, id }))))
      // A picture that cannot be decoded keeps its icon.
      .catch(() => undefined)
    return () => void (wanted = false)
  }, [chatId, id, dataUrl])
  return dataUrl ? <img src={dataUrl} alt="" /> : <Image size={18} aria-hidden />
}

/** The browser decodes and shrinks off the page's thread. */
async function makeThumbnail(picture: Picture): Promise<string> {
  const blob = new Blob([await api.previews.picture(picture)])
  const image = await createImageBitmap(blob, { resizeWidth: 2 * SIDE_PX, resizeQuality: 'medium' })
  const canvas = Object.assign(document.createElement('canvas'), { width: SIDE_PX, height: SIDE_PX })
  const side = Math.min(image.width, image.height)
  const [left, top] = [(image.width - side) / 2, (image.height - side) / 2]
  canvas.getContext('2d', { willReadFrequently: true })?.drawImage(image, left, top, side, side, 0, 0, SIDE_PX, SIDE_PX)
  image.close()
  const dataUrl = canvas.toDataURL('image/webp')
  if (thumbnails.size >= KEPT_THUMBNAILS) thumbnails.clear()
  thumbnails.set(picture.id, dataUrl)
  return dataUrl
}
