import { phrase } from '../../../shared/i18n/phrase.ts'
import { imagesSentWith } from '../../models/images.ts'
import type { LeftOut, ModelReply, ModelRequest } from '../../models/service.ts'
import { attachmentsOf } from '../../storage/stored-message.ts'
import { imagesOf } from '../context/images.ts'
import type { Transcript } from '../context/transcript.ts'

const MAX_NAMED = 5

/** Tells the user what a request went without, and marks each such image on its message. */
export function noteLeftOut(transcript: Transcript, model: string, leftOut: ModelReply['leftOut']): void {
  if (!leftOut) return
  const { parts, refusal } = leftOut
  for (const [kind, ofKind] of Map.groupBy(parts, (part) => part.kind)) {
    const names = ofKind.map(nameOf)
    const items = [...names.slice(0, MAX_NAMED), ...(names.length > MAX_NAMED ? ['…'] : [])].join(', ')
    const told = refusal
      ? phrase(`models.leftOut.${kind}`, { model, items, count: ofKind.length, cause: refusal })
      : phrase('models.leftOut.noImages', { model })
    transcript.note('warning', told)
  }
  markUnseen(transcript, model, new Set(parts.flatMap((part) => (part.kind === 'image' && part.id) || [])))
}

/** Marks the new images that the request had no room for. Call it before the reply is stored. */
export function markUnsentImages(transcript: Transcript, model: string, { messages }: ModelRequest): void {
  const { recent } = transcript
  const added = recent.slice(recent.findLastIndex(({ role }) => role === 'assistant') + 1).flatMap(imagesOf)
  const sent = messages.flatMap(imagesSentWith)
  const unsent = added.filter(({ id }) => !sent.some((image) => image.id === id))
  if (unsent.length > 0) markUnseen(transcript, model, new Set(unsent.map(({ id }) => id)))
}

function markUnseen(transcript: Transcript, model: string, unseen: Set<string>): void {
  const { messages } = transcript
  // What came before this model's last reply was seen then, or marked. A reply that was stopped marks nothing.
  const lastReply = messages.findLastIndex(
    (message) => message.role === 'assistant' && message.model.model === model && message.incomplete !== 'stopped',
  )
  for (const message of messages.slice(lastReply + 1)) {
    if (!attachmentsOf(message).some(({ id }) => unseen.has(id))) continue
    const attachments = attachmentsOf(message).map((each) =>
      unseen.has(each.id) ? { ...each, unseenBy: model } : each,
    )
    transcript.amend(message, { attachments })
  }
}

function nameOf(part: LeftOut): string {
  return 'name' in part ? part.name : 'excerpt' in part ? `“${part.excerpt}”` : ''
}
