import { phrase } from '../../../shared/i18n/phrase.ts'
import { pageAt } from '../../documents/scanned-pages.ts'
import { attachmentsOf } from '../../storage/stored-message.ts'
import type { Composed } from '../context/compose.ts'
import type { Conversation } from '../context/conversation.ts'

/** Tells the user which part of an attached document a request has no room for, once in a turn. */
export function noteCutAttachments({ store, chatId, transcript, toldOfCut }: Conversation, { cuts }: Composed): void {
  for (const { message, from, to } of cuts) {
    const documents = attachmentsOf(message).filter(({ kind }) => kind === 'document')
    if (documents.every(({ id }) => toldOfCut.has(id))) continue
    const { spans } = store.attachments.layOut(chatId, message)
    for (const { id, name, text, start } of spans) {
      const [first, last] = [Math.max(from - start, 0), Math.min(to - start, text.length) - 1]
      if (last < first || toldOfCut.has(id)) continue
      toldOfCut.add(id)
      const percent = Math.ceil(((last - first + 1) / text.length) * 100)
      const pages = { first: pageAt(text, first) ?? 1, last: pageAt(text, last) ?? 0 }
      const told =
        pages.last > pages.first
          ? phrase('conversation.notes.pagesCut', { name, ...pages })
          : phrase('conversation.notes.attachmentCut', { name, percent })
      transcript.note('warning', told)
    }
  }
}
