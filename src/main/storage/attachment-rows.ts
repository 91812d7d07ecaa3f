import { randomUUID } from 'node:crypto'
import type { Attachment } from '../../shared/contract/messages.ts'
import { fail } from '../../shared/errors.ts'
import type { Image } from '../base/tool.ts'
import type { Queries } from './queries.ts'
import { attachmentsOf, type StoredMessage } from './stored-message.ts'

export type AttachmentContent = { text: string } | { image: Image }

export interface AttachmentRows {
  add(chatId: string, file: { name: string; size: number }, content: AttachmentContent): Attachment
  describe(chatId: string, id: string): Attachment
  read(chatId: string, id: string): AttachmentContent
  /** Empty for a document. */
  picture(chatId: string, id: string): Buffer<ArrayBuffer>
  /** A message's text followed by that of its documents: what the model reads and search finds. */
  wholeText(chatId: string, message: StoredMessage): string
  /** Keeps an attachment for as long as its chat, now that a message holds it. */
  markSent(id: string): void
  /** Deletes those of these that no message, draft or queue holds. */
  discard(ids: string[]): void
  unsentBefore(time: number): string[]
}

export function createAttachmentRows(sql: Queries): AttachmentRows {
  function select<Row>(columns: string, chatId: string, id: string): Row {
    const row = sql.one<Row>(`SELECT ${columns} FROM attachments WHERE id = ? AND chat_id = ?`, id, chatId)
    if (!row) throw fail('not-found', 'conversation.errors.noSuchAttachment', { id })
    return row
  }

  const describe = (chatId: string, id: string) =>
    select<Attachment>("id, name, size, iif(media_type IS NULL, 'document', 'image') AS kind", chatId, id)

  return {
    describe,
    add(chatId, { name, size }, content) {
      const id = randomUUID()
      const columns =
        'text' in content
          ? [null, content.text, null]
          : [content.image.mediaType, null, Buffer.from(content.image.base64, 'base64')]
      sql.atomically(() => {
        sql.run('INSERT INTO attachments VALUES (?, ?, ?, ?, ?, ?, ?)', id, chatId, name, size, columns)
        sql.run('INSERT INTO unsent_attachments VALUES (?, ?)', id, Date.now())
      })
      return describe(chatId, id)
    },
    markSent: (id) => void sql.run('DELETE FROM unsent_attachments WHERE id = ?', id),
    discard(ids) {
      for (const id of ids) {
        sql.run(
          `DELETE FROM attachments WHERE id = ? AND id IN (SELECT id FROM unsent_attachments) AND NOT EXISTS (
             SELECT 1 FROM unsent_messages AS unsent
             WHERE unsent.chat_id = attachments.chat_id AND instr(unsent.attachments, attachments.id))`,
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
    wholeText(chatId, message) {
      let text = message.content
      for (const { id, name, kind } of attachmentsOf(message)) {
        if (kind !== 'document') continue
        const document = select<{ text: string }>('text', chatId, id)
        text += `\n\n<attachment name=${JSON.stringify(name)}>\n${document.text}\n</attachment>`
      }
      return text
    },
  }
}
