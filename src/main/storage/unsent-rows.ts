import type { Draft } from '../../shared/contract/chats.ts'
import type { Queries } from './queries.ts'

export type Queued = Draft & { id: number }

export interface UnsentRows {
  draft(chatId: string): Draft
  saveDraft(chatId: string, draft: Draft): void
  queue(chatId: string): Queued[]
  enqueue(chatId: string, message: Draft): number
  unqueue(chatId: string, id: number): void
}

export const EMPTY_DRAFT: Draft = { text: '', attachments: [] }

export function isEmpty({ text, attachments }: Draft): boolean {
  return !text && attachments.length === 0
}

export function createUnsentRows(sql: Queries): UnsentRows {
  const read = (chatId: string, queued: 0 | 1): Queued[] =>
    sql
      .all<{ id: number; text: string; attachments: string }>(
        'SELECT id, text, attachments FROM unsent_messages WHERE chat_id = ? AND queued = ? ORDER BY id',
        chatId,
        queued,
      )
      .map((row) => ({ ...row, attachments: JSON.parse(row.attachments) }))
  const insert = (chatId: string, queued: 0 | 1, { text, attachments }: Draft) =>
    sql.run('INSERT INTO unsent_messages (chat_id, queued, attachments, text) VALUES (?, ?, ?, ?)', [
      chatId,
      queued,
      JSON.stringify(attachments),
      text,
    ])

  return {
    draft(chatId) {
      const { text, attachments } = read(chatId, 0)[0] ?? EMPTY_DRAFT
      return { text, attachments }
    },
    saveDraft: (chatId, draft) =>
      sql.atomically(() => {
        sql.run('DELETE FROM unsent_messages WHERE chat_id = ? AND queued = 0', chatId)
        if (!isEmpty(draft)) insert(chatId, 0, draft)
      }),
    queue: (chatId) => read(chatId, 1),
    enqueue: (chatId, message) => insert(chatId, 1, message),
    unqueue: (chatId, id) => void sql.run('DELETE FROM unsent_messages WHERE chat_id = ? AND id = ?', chatId, id),
  }
}
