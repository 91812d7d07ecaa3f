import type { AttachmentRows } from './attachment-rows.ts'
import type { Queries } from './queries.ts'
import { attachmentsOf, columnsOf, type NewMessage } from './stored-message.ts'

export interface ImportedChat {
  chatId: string
  /** From each message's id in the export to its id here. */
  messageIds: Map<string, number>
}

/** Writes chats that took place elsewhere, whose messages have their own times and come in any branch. */
export interface ImportedRows {
  find(key: string): ImportedChat | undefined
  save(key: string, chat: ImportedChat): void
  /** Adds a message out of view, and returns its id. */
  addMessage(chatId: string, parentId: number, message: NewMessage, createdAt: number): number
  /** Brings into view the branch that ends in this message, and no other. */
  showThrough(chatId: string, id: number): void
  setCreatedAt(chatId: string, time: number): void
}

export function createImportedRows(sql: Queries, attachments: AttachmentRows): ImportedRows {
  return {
    find(key) {
      const row = sql.one<{ chat_id: string; message_ids: string }>('SELECT * FROM imported_chats WHERE key = ?', key)
      return row && { chatId: row.chat_id, messageIds: new Map(JSON.parse(row.message_ids)) }
    },
    save: (key, { chatId, messageIds }) =>
      void sql.run(
        'INSERT OR REPLACE INTO imported_chats VALUES (?, ?, ?)',
        key,
        chatId,
        JSON.stringify([...messageIds]),
      ),
    addMessage(chatId, parentId, added, createdAt) {
      const message = { ...added, id: 0, keepContext: true, pinned: false, createdAt }
      for (const { id } of attachmentsOf(message)) attachments.markSent(id)
      return sql.run(
        `INSERT INTO messages (chat_id, parent_id, in_view, role, keep_context, created_at, details, content)
         VALUES (?, ?, 0, :role, :keep_context, :created_at, :details, :content)`,
        chatId,
        parentId,
        columnsOf(message),
      )
    },
    showThrough(chatId, id) {
      sql.run('UPDATE messages SET in_view = 0 WHERE chat_id = ? AND in_view', chatId)
      sql.run(
        `WITH RECURSIVE branch (id) AS (SELECT ? UNION ALL SELECT parent_id FROM messages JOIN branch USING (id))
         UPDATE messages SET in_view = 1 WHERE id IN branch`,
        id,
      )
    },
    setCreatedAt: (chatId, time) => void sql.run('UPDATE chats SET created_at = ? WHERE id = ?', time, chatId),
  }
}
