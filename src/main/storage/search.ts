import { setImmediate as breathe } from 'node:timers/promises'
import type { SearchHit } from '../../shared/contract/chats.ts'
import type { AttachmentRows } from './attachment-rows.ts'
import type { Queries } from './queries.ts'
import { indexable } from '../text/words.ts'
import { excerptOf, locate, MAX_INDEXED_PREFIX, phraseOf, termsOf } from './search-text.ts'
import { isSummary, type MessageRow, messageFrom, type StoredMessage } from './stored-message.ts'

/** Only this much of a message is indexed. */
const INDEXED_CHARS = 1_000_000
/** Work is done in slices of about this long, so that streams keep flowing. */
const SLICE_MS = 15
/** Past about this size a message's score is lowered, since a long one holds many words by chance. */
const SHORT_MESSAGE_BYTES = 50

export interface MessageSearch {
  /** Indexes the messages added since the last call. It is kept off the path from a reply to the next request. */
  catchUp(): Promise<void>
  everywhere(query: string, limit: number): Promise<SearchHit[]>
  /** The best matches for any of the terms among a chat's messages in view, up to this one. */
  recall(
    chatId: string,
    terms: string[],
    options: { throughId: number; except: number[]; limit: number },
  ): Promise<StoredMessage[]>
  /** Call before deleting the chat's messages. */
  forget(chatId: string): void
}

type ChatMessageRow = MessageRow & { chat_id: string }

export function createMessageSearch(sql: Queries, attachments: AttachmentRows): MessageSearch {
  const chatToken = (chatId: string) => Buffer.from(chatId).toString('hex')
  const nextToIndex = (after: number) =>
    sql.one<ChatMessageRow>('SELECT * FROM messages WHERE id > ? ORDER BY id LIMIT 1', after)
  const progress = () => sql.column<number>('SELECT indexed_through FROM message_search_progress')[0] ?? 0

  function searchableText(chatId: string, message: StoredMessage): string {
    const calls = message.role === 'assistant' ? message.toolCalls.map((call) => `\n${call.arguments}`).join('') : ''
    return (attachments.wholeText(chatId, message) + calls).slice(0, INDEXED_CHARS)
  }

  function indexSlice(): void {
    const deadline = performance.now() + SLICE_MS
    let through = progress()
    for (let row = nextToIndex(through); row; row = performance.now() < deadline ? nextToIndex(through) : undefined) {
      through = row.id
      const message = messageFrom(row)
      if (!isWorthFinding(message)) continue
      const text = indexable(searchableText(row.chat_id, message))
      sql.run('INSERT INTO message_search (rowid, text, chat) VALUES (?, ?, ?)', row.id, text, chatToken(row.chat_id))
    }
    sql.run('UPDATE message_search_progress SET indexed_through = ?', through)
  }

  async function catchUp(): Promise<void> {
    while (sql.one('SELECT 1 FROM messages WHERE id > ?', progress())) {
      sql.atomically(indexSlice)
      await breathe()
    }
  }

  /** A term counts for more the rarer it is in the chat. FTS5's own ranking would count it in every chat. */
  function scoresIn(chatId: string, terms: string[]): Map<number, number> {
    const holders = terms.map((term) =>
      sql.column<number>(
        'SELECT rowid FROM message_search WHERE message_search MATCH ?',
        `chat : "${chatToken(chatId)}" AND ${phraseOf(term, MAX_INDEXED_PREFIX)}`,
      ),
    )
    const { size: matching } = new Set(holders.flat())
    const scores = new Map<number, number>()
    for (const ids of holders) {
      for (const id of ids) scores.set(id, (scores.get(id) ?? 0) + Math.log(1 + matching / ids.length))
    }
    return scores
  }

  function titleHits(terms: string[], limit: number): SearchHit[] {
    return sql
      .all<{ id: string; title: string; updated_at: number }>(
        `SELECT id, title, updated_at FROM chats
         WHERE deleted_at IS NULL AND NOT EXISTS (SELECT 1 FROM json_each(?) WHERE NOT instr(lower(title), lower(value)))
         ORDER BY updated_at DESC LIMIT ?`,
        JSON.stringify(terms),
        limit,
      )
      .map(({ id, title, updated_at }) => ({
        chatId: id,
        title,
        onOtherBranch: false,
        excerpt: excerptOf(title, terms),
        createdAt: updated_at,
      }))
  }

  return {
    catchUp,
    async everywhere(query, limit) {
      const terms = termsOf(query)
      if (terms.length === 0) return []
      await catchUp()
      const rows = sql.all<ChatMessageRow & { title: string }>(
        `SELECT messages.*, title FROM message_search
         CROSS JOIN messages ON messages.id = message_search.rowid CROSS JOIN chats ON chats.id = chat_id
         WHERE message_search MATCH ? AND deleted_at IS NULL ORDER BY message_search.rowid DESC LIMIT ?`,
        terms.map((term) => phraseOf(term)).join(' AND '),
        limit,
      )
      const replyExcerpt = (await import('./reply-excerpt.ts')).createReplyExcerpts(terms)
      const hits = rows.map((row): SearchHit => {
        const message = messageFrom(row)
        const text = searchableText(row.chat_id, message)
        const isInReply = message.role === 'assistant' && locate(text, terms).at < message.content.length
        return {
          chatId: row.chat_id,
          title: row.title,
          messageId: row.id,
          role: message.role,
          onOtherBranch: !row.in_view,
          excerpt: isInReply ? replyExcerpt(message.content) : excerptOf(text, terms),
          createdAt: row.created_at,
        }
      })
      const found = new Set(hits.map((hit) => hit.chatId))
      const byTitle = titleHits(terms, Math.ceil(limit / 5)).filter((hit) => !found.has(hit.chatId))
      return [...byTitle, ...hits].slice(0, limit)
    },
    async recall(chatId, terms, { throughId, except, limit }) {
      await catchUp()
      const scores = scoresIn(chatId, terms)
      for (const id of except) scores.delete(id)
      return sql
        .all<MessageRow>(
          `SELECT * FROM (
             SELECT messages.id AS found FROM json_each(?) AS scored CROSS JOIN messages ON messages.id = scored.value ->> 0
             WHERE in_view AND messages.id <= ?
             ORDER BY (scored.value ->> 1) / ln(octet_length(content) + ${SHORT_MESSAGE_BYTES}) DESC, messages.id DESC LIMIT ?
           ) CROSS JOIN messages ON id = found`,
          JSON.stringify([...scores]),
          throughId,
          limit,
        )
        .map(messageFrom)
    },
    forget: (chatId) =>
      void sql.run('DELETE FROM message_search WHERE rowid IN (SELECT id FROM messages WHERE chat_id = ?)', chatId),
  }
}

// Summaries, recalled excerpts and skill listings only repeat what is said elsewhere, and would crowd it out.
function isWorthFinding(message: StoredMessage): boolean {
  if (!message.keepContext || isSummary(message)) return false
  return message.role !== 'tool' || !['recall', 'select_skill', 'find_skills'].includes(message.toolName)
}
