import { type AttachmentRows, createAttachmentRows } from './attachment-rows.ts'
import { type ChatRows, createChatRows } from './chat-rows.ts'
import { type ContextRows, createContextRows } from './context-rows.ts'
import type { Database } from './database.ts'
import { createImportedRows, type ImportedRows } from './imported-rows.ts'
import { createMessageRows, type MessageRows } from './message-rows.ts'
import { createQueries, type Queries } from './queries.ts'
import { createMessageSearch, type MessageSearch } from './search.ts'
import { createUnsentRows, type UnsentRows } from './unsent-rows.ts'

export interface LastRequest {
  json: string
  sentAt: number
}

/** Everything that is stored about chats. */
export interface ChatStore {
  atomically: Queries['atomically']
  chats: ChatRows
  messages: MessageRows
  contexts: ContextRows
  unsent: UnsentRows
  attachments: AttachmentRows
  imported: ImportedRows
  search: MessageSearch
  lastRequest(chatId: string): LastRequest | undefined
  saveLastRequest(chatId: string, request: LastRequest): void
  /** Removes a chat for good. */
  purge(chatId: string): void
}

/** Only the most recently used chats keep their last request, since one can be megabytes. */
const KEPT_REQUESTS = 20

export function createChatStore(db: Database): ChatStore {
  const sql = createQueries(db)
  const chats = createChatRows(sql)
  const attachments = createAttachmentRows(sql)
  const search = createMessageSearch(sql, attachments)
  return {
    atomically: sql.atomically,
    chats,
    messages: createMessageRows(sql, chats, attachments),
    contexts: createContextRows(sql),
    unsent: createUnsentRows(sql),
    attachments,
    imported: createImportedRows(sql, attachments),
    search,
    lastRequest: (chatId) => sql.one('SELECT json, sent_at AS sentAt FROM last_requests WHERE chat_id = ?', chatId),
    saveLastRequest: (chatId, { json, sentAt }) =>
      sql.atomically(() => {
        sql.run('INSERT OR REPLACE INTO last_requests VALUES (?, ?, ?)', chatId, sentAt, json)
        sql.run(`DELETE FROM last_requests WHERE chat_id IN (
          SELECT chat_id FROM last_requests ORDER BY sent_at DESC LIMIT -1 OFFSET ${KEPT_REQUESTS})`)
      }),
    purge: (chatId) =>
      sql.atomically(() => {
        search.forget(chatId)
        sql.run('DELETE FROM chats WHERE id = ?', chatId)
      }),
  }
}
