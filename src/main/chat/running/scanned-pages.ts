import type { Attachment } from '../../../shared/contract/messages.ts'
import { type Phrase, phrase } from '../../../shared/i18n/phrase.ts'
import { scannedPagesIn } from '../../documents/scanned-pages.ts'
import type { AttachmentRows } from '../../storage/attachment-rows.ts'

/** A message's attachments, each scan followed by its pages, and a warning for each scan that lacks some. */
export function withPagePictures(
  rows: AttachmentRows,
  chatId: string,
  attachments: Attachment[],
): { all: Attachment[]; warnings: Phrase[] } {
  // An edited message has its pages already.
  const all = new Map<string, Attachment>()
  const warnings: Phrase[] = []
  for (const attachment of attachments) {
    const { id, name, kind } = attachment
    all.set(id, attachment)
    if (kind !== 'document') continue
    const pages = rows.pagesOf(chatId, id)
    for (const page of pages) all.set(page.id, page)
    const content = rows.read(chatId, id)
    const missing = 'text' in content ? scannedPagesIn(content.text)[pages.length] : undefined
    if (missing) warnings.push(phrase('conversation.notes.scanCut', { name, page: missing }))
  }
  return { all: [...all.values()], warnings }
}
