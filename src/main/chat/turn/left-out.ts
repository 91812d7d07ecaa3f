import { phrase } from '../../../shared/i18n/phrase.ts'
import type { LeftOut, ModelReply } from '../../models/service.ts'
import { attachmentsOf } from '../../storage/stored-message.ts'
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

  const unseen = new Set(parts.map((part) => part.kind === 'image' && part.id))
  for (const message of [...transcript.kept, ...transcript.recent]) {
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
