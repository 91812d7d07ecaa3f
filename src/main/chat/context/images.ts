import type { Attachment } from '../../../shared/contract/messages.ts'
import { attachmentsOf, type StoredMessage } from '../../storage/stored-message.ts'

export const IMAGE_SOURCE = 'image:'

/** A message's images, each with the name by which `recall` shows it again. */
export function imagesOf(message: StoredMessage): (Attachment & { source: string })[] {
  return attachmentsOf(message)
    .filter(({ kind }) => kind === 'image')
    .map((image, at) => ({ ...image, source: `${IMAGE_SOURCE}${message.id}-${at + 1}` }))
}

/** Stands in for an image that is not sent. */
export function imageNote(name: string, source: string): string {
  return `[The image ${JSON.stringify(name)} is left out. To look at it, call recall with ${JSON.stringify({ source })}]`
}
