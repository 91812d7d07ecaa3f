import type { Attachment } from '../../../shared/contract/messages.ts'
import type { StoredMessage } from '../../storage/stored-message.ts'
import { imagesOf } from '../context/images.ts'

const MEGABYTE = 2 ** 20
/** What one request holds. As base64 this stays under the 20 MB that the strictest providers take. */
const MOST = { count: 20, bytes: 12 * MEGABYTE }
/** What stays when that is passed. Dropping many at once keeps it rare, since each time costs the cache. */
const AFTER_DROPPING = { count: 6, bytes: 4 * MEGABYTE }

/** The images to leave out: those left out already, and the oldest others if the rest are over the budget. */
export function imagesToDrop(messages: StoredMessage[], dropped: string[]): string[] {
  const lastReply = messages.findLastIndex((message) => message.role === 'assistant')
  const images = messages.flatMap((message, at) =>
    imagesOf(message).map((image) => ({ ...image, isSeen: at < lastReply })),
  )
  const before = new Set(dropped)
  const sent = images.filter(({ id }) => !before.has(id))
  const fits = (some: Attachment[], { count, bytes }: typeof MOST) =>
    some.length <= 1 || (some.length <= count && some.reduce((sum, { size }) => sum + size, 0) <= bytes)

  const kept = fits(sent, MOST) ? sent : []
  for (const image of kept === sent ? [] : sent.toReversed()) {
    if (!fits([...kept, image], image.isSeen ? AFTER_DROPPING : MOST)) break
    kept.push(image)
  }
  return images.filter((image) => !kept.includes(image)).map(({ id }) => id)
}
