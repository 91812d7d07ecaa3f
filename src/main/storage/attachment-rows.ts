import { randomUUID } from 'node:crypto'
import type { Attachment } from '../../shared/contract/messages.ts'
import { fail } from '../../shared/errors.ts'
import type { Image } from '../base/tool.ts'
import type { Queries } from './queries.ts'
import { attachmentsOf, type StoredMessage } from './stored-message.ts'

export type AttachmentContent = { text: string } | { image: Image }

type NamedFile = Pick<Attachment, 'name' | 'size'>

interface Page {
  page: number
  image: Image
}

/** A document's text, and where it starts in the whole text of its message. */
interface Span {
  name: string
  text: string
  start: number
}

/** A page's id is its document's, a dot and its number. A slash is the character after the dot. */
const PAGES_OF = "id > (? || '.') AND id < (? || '/')"

export interface AttachmentRows {
  /** `pages` are pictures of a document's scanned pages. They stay for as long as it does. */
  add(chatId: string, file: NamedFile, content: AttachmentContent, pages?: Page[]): Attachment
  addImage(chatId: string, name: string, image: Image): Attachment
  /** The pictures of a document's pages, as attachments of their own. */
  pagesOf(chatId: string, id: string): Attachment[]
  describe(chatId: string, id: string): Attachment
  read(chatId: string, id: string): AttachmentContent
  /** Empty for a document. */
  picture(chatId: string, id: string): Buffer<ArrayBuffer>
  /** A message's text followed by that of its documents: what the model reads and search finds. */
  wholeText(chatId: string, message: StoredMessage): string
  /** The same text, with the place of each document in it. */
  layOut(chatId: string, message: StoredMessage): { text: string; spans: Span[] }
  /** Keeps an attachment for as long as its chat, now that a message holds it. */
  markSent(id: string): void
  /** Deletes those of these that no message, draft or queue holds. */
  discard(ids: string[]): void
  unsentBefore(time: number): string[]
}

const imageFile = (name: string, { base64 }: Image): NamedFile => ({ name, size: Buffer.byteLength(base64, 'base64') })

export function createAttachmentRows(sql: Queries): AttachmentRows {
  function select<Row>(columns: string, chatId: string, id: string): Row {
    const row = sql.one<Row>(`SELECT ${columns} FROM attachments WHERE id = ? AND chat_id = ?`, id, chatId)
    if (!row) throw fail('not-found', 'conversation.errors.noSuchAttachment', { id })
    return row
  }

  const describe = (chatId: string, id: string) =>
    select<Attachment>("id, name, size, iif(media_type IS NULL, 'document', 'image') AS kind", chatId, id)

  function insert(chatId: string, id: string, { name, size }: NamedFile, content: AttachmentContent): void {
    const columns =
      'text' in content
        ? [null, content.text, null]
        : [content.image.mediaType, null, Buffer.from(content.image.base64, 'base64')]
    sql.run('INSERT INTO attachments VALUES (?, ?, ?, ?, ?, ?, ?)', id, chatId, name, size, columns)
  }

  function add(chatId: string, file: NamedFile, content: AttachmentContent, pages: Page[] = []): Attachment {
    const id = randomUUID()
    sql.atomically(() => {
      insert(chatId, id, file, content)
      sql.run('INSERT INTO unsent_attachments VALUES (?, ?)', id, Date.now())
      for (const { page, image } of pages)
        insert(chatId, `${id}.${page}`, imageFile(`${file.name} (${page})`, image), { image })
    })
    return describe(chatId, id)
  }

  function layOut(chatId: string, message: StoredMessage): { text: string; spans: Span[] } {
    let text = message.content
    const spans: Span[] = []
    for (const { id, name, kind } of attachmentsOf(message)) {
      if (kind !== 'document') continue
      const document = select<{ text: string }>('text', chatId, id)
      text += `\n\n<attachment name=${JSON.stringify(name)}>\n`
      spans.push({ name, text: document.text, start: text.length })
      text += `${document.text}\n</attachment>`
    }
    return { text, spans }
  }

  return {
    describe,
    layOut,
    add,
    addImage: (chatId, name, image) => add(chatId, imageFile(name, image), { image }),
    pagesOf: (chatId, id) =>
      sql
        .column<string>(`SELECT id FROM attachments WHERE ${PAGES_OF} ORDER BY length(id), id`, id, id)
        .map((pageId) => describe(chatId, pageId)),
    markSent: (id) => void sql.run('DELETE FROM unsent_attachments WHERE id = ?', id),
    discard(ids) {
      for (const id of ids) {
        sql.run(
          `DELETE FROM attachments WHERE id = ? AND id IN (SELECT id FROM unsent_attachments) AND NOT EXISTS (
             SELECT 1 FROM unsent_messages AS unsent
             WHERE unsent.chat_id = attachments.chat_id AND instr(unsent.attachments, attachments.id))`,
          id,
        )
        sql.run(
          `DELETE FROM attachments WHERE ${PAGES_OF} AND NOT EXISTS (SELECT 1 FROM attachments WHERE id = ?)`,
          id,
          id,
          id,
        )
      }
    },
    unsentBefore: (time) => sql.column('SELECT id FROM unsent_attachments WHERE added_at < ?', time),
    read(chatId, id) {
      const row = select<{ media_type: string | null; text: string; bytes: Buffer }>('*', chatId, id)
      if (!row.media_type) return { text: row.text }
      return { image: { mediaType: row.media_type, base64: row.bytes.toString('base64') } }
    },
    picture: (chatId, id) => select<{ bytes: Buffer<ArrayBuffer> | null }>('bytes', chatId, id).bytes ?? Buffer.of(),
    wholeText: (chatId, message) => layOut(chatId, message).text,
  }
}
