import { setImmediate as breathe } from 'node:timers/promises'
import type { Excerpt, Passage, SearchHit } from '../../shared/contract/chats.ts'
import { LOOP_TOOLS, READ_CHAT, SEARCH_CHATS } from '../../shared/known-tools.ts'
import { lazy } from '../base/lazy.ts'
import type { AttachmentRows } from './attachment-rows.ts'
import type { Queries } from './queries.ts'
import { indexable } from '../text/words.ts'
import type { Scope } from './ranking/rank-chats.ts'
import {
  chatFilterOf,
  chatToken,
  excerptOf,
  locate,
  MAX_INDEXED_PREFIX,
  phraseOf,
  type Reach,
  termsOf,
} from './search-text.ts'
import { attachmentsOf, isSummary, type MessageRow, messageFrom, type StoredMessage } from './stored-message.ts'

/** Only this much of a message is indexed. */
const INDEXED_CHARS = 1_000_000
/** Work is done in slices of about this long, so that streams keep flowing. */
const SLICE_MS = 15
/** Past about this size a message's score is lowered, since a long one holds many words by chance. */
const SHORT_MESSAGE_BYTES = 50

const MATCHES_IN_CHAT = 3
/** A message's rarest terms. */
const MARKED_TERMS = 3
const PASSAGE: Reach = { before: 160, after: 320 }
/** Their calls and results only repeat what is said elsewhere, perhaps in a chat that has since been deleted. */
const LOOK_UPS = [...LOOP_TOOLS, SEARCH_CHATS, READ_CHAT]

/** A chat's best messages for a question, each with the words to mark in it. */
export interface RankedChat {
  chatId: string
  matches: { messageId: number; terms: string[] }[]
}

export interface MessageSearch {
  /** Indexes the messages added since the last call. It is kept off the path from a reply to the next request. */
  catchUp(): Promise<void>
  everywhere(query: string, limit: number): Promise<SearchHit[]>
  /** The chats that best answer a question, the best first. */
  rank(question: string, scope: Scope): Promise<RankedChat[]>
  /** As `rank`, with each chat's best message as its hit. */
  best(question: string, scope: Scope, limit: number): Promise<SearchHit[]>
  /** Where in a message these words stand. */
  passage(messageId: number, terms: string[]): Promise<Passage>
  /** All that is searched of a message: its text, its documents and its calls. */
  textOf(chatId: string, message: StoredMessage): string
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
type TitledRow = ChatMessageRow & { title: string }

export function createMessageSearch(sql: Queries, attachments: AttachmentRows): MessageSearch {
  const nextToIndex = (after: number) =>
    sql.one<ChatMessageRow>('SELECT * FROM messages WHERE id > ? ORDER BY id LIMIT 1', after)
  const progress = () => sql.column<number>('SELECT indexed_through FROM message_search_progress')[0] ?? 0

  function searchableText(chatId: string, message: StoredMessage): string {
    const calls = message.role === 'assistant' ? message.toolCalls.filter(({ name }) => !LOOK_UPS.includes(name)) : []
    const parts = [attachments.wholeText(chatId, message), ...calls.map((call) => call.arguments)]
    return parts.join('\n').slice(0, INDEXED_CHARS)
  }

  /** A message and its documents, without the tags that part them for the model. */
  function readableText(chatId: string, message: StoredMessage): string {
    const documents = attachments.layOut(chatId, message).spans.map(({ name, text }) => `${name}: ${text}`)
    return [message.content, ...documents].join('\n').slice(0, INDEXED_CHARS)
  }

  const replyExcerpts = lazy(async () => (await import('./reply-excerpt.ts')).replyExcerptOf)

  async function excerptIn(row: ChatMessageRow, terms: string[], reach?: Reach): Promise<Excerpt> {
    const message = messageFrom(row)
    const text =
      message.role === 'assistant' ? searchableText(row.chat_id, message) : readableText(row.chat_id, message)
    const isInReply = message.role === 'assistant' && locate(text, terms).at < message.content.length
    return isInReply ? (await replyExcerpts())(message.content, terms, reach) : excerptOf(text, terms, reach)
  }

  const hitOf = async (row: TitledRow, terms: string[]): Promise<SearchHit> => ({
    chatId: row.chat_id,
    title: row.title,
    messageId: row.id,
    role: row.role as SearchHit['role'],
    onOtherBranch: !row.in_view,
    excerpt: await excerptIn(row, terms),
    createdAt: row.created_at,
  })

  const titledRow = (id: number) =>
    sql.one(
      'SELECT messages.*, title FROM messages JOIN chats ON chats.id = chat_id WHERE messages.id = ?',
      id,
    ) as TitledRow

  async function rank(question: string, scope: Scope): Promise<RankedChat[]> {
    const [{ rankChats }] = await Promise.all([import('./ranking/rank-chats.ts'), catchUp()])
    return (await rankChats(sql, question, scope)).map(({ chatId, messages }) => ({
      chatId,
      matches: messages.slice(0, MATCHES_IN_CHAT).map(({ id, holds }) => ({
        messageId: id,
        terms: holds.slice(0, MARKED_TERMS).map(({ term }) => term.text),
      })),
    }))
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
        `${chatFilterOf([chatId])} AND ${phraseOf(term, MAX_INDEXED_PREFIX)}`,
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
    rank,
    textOf: searchableText,
    async best(question, scope, limit) {
      const firsts = (await rank(question, scope)).slice(0, limit).flatMap(({ matches }) => matches.slice(0, 1))
      return Promise.all(firsts.map(({ messageId, terms }) => hitOf(titledRow(messageId), terms)))
    },
    async passage(messageId, terms) {
      const row = titledRow(messageId)
      const message = messageFrom(row)
      const place = { role: message.role, onOtherBranch: !row.in_view }
      const holdsMatch = (text: string) => locate(text, terms).length > 0
      const isInText = terms.length === 0 || holdsMatch(message.content)
      const documents = isInText ? [] : attachmentsOf(message).filter(({ kind }) => kind === 'document')
      for (const attachment of documents) {
        const content = attachments.read(row.chat_id, attachment.id)
        if (!('text' in content) || !holdsMatch(content.text)) continue
        return { ...place, attachment, excerpt: excerptOf(content.text, terms, PASSAGE) }
      }
      const offset = isInText ? locate(message.content, terms).at : undefined
      return { ...place, offset, excerpt: await excerptIn(row, terms, PASSAGE) }
    },
    async everywhere(query, limit) {
      const terms = termsOf(query)
      if (terms.length === 0) return []
      await catchUp()
      const rows = sql.all<TitledRow>(
        `SELECT messages.*, title FROM message_search
         CROSS JOIN messages ON messages.id = message_search.rowid CROSS JOIN chats ON chats.id = chat_id
         WHERE message_search MATCH ? AND deleted_at IS NULL ORDER BY message_search.rowid DESC LIMIT ?`,
        terms.map((term) => phraseOf(term)).join(' AND '),
        limit,
      )
      const hits = await Promise.all(rows.map((row) => hitOf(row, terms)))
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
export function isWorthFinding(message: StoredMessage): boolean {
  if (!message.keepContext || isSummary(message)) return false
  return message.role !== 'tool' || !LOOK_UPS.includes(message.toolName)
}
