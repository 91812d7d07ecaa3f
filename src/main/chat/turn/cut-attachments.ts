import { phrase } from '../../../shared/i18n/phrase.ts'
import { pageAt } from '../../documents/scanned-pages.ts'
import type { Composed } from '../context/compose.ts'
import type { Conversation } from '../context/conversation.ts'

/** Tells the user which part of an attached document a request has no room for, once in a turn. */
export function noteCutAttachments({ store, chatId, transcript, cutMessages }: Conversation, { cuts }: Composed): void {
  for (const { message, from, to } of cuts) {
    // A summary clears the chat's warnings, so after one this is said again.
    const summaryId = transcript.summary?.id ?? 0
    if (cutMessages.get(message.id) === summaryId) continue
    cutMessages.set(message.id, summaryId)
    const { spans } = store.attachments.layOut(chatId, message)
    for (const { name, text, start } of spans) {
      const [first, last] = [Math.max(from - start, 0), Math.min(to - start, text.length) - 1]
      if (last < first) continue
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
