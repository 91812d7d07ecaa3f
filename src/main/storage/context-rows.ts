import type { SummaryPoint } from '../../shared/contract/messages.ts'
import type { Todo } from '../../shared/todos.ts'
import { END } from './message-rows.ts'
import type { Queries } from './queries.ts'
import {
  isSummary,
  MESSAGE_COLUMNS,
  type MessageColumns,
  messageFrom,
  type SkillRecord,
  type StoredMessage,
} from './stored-message.ts'

/** The part of a chat that the model sees. */
export interface ContextSlice {
  summary?: SummaryPoint
  /** Summarised, but kept word for word: pinned messages and the request that was being answered. */
  kept: StoredMessage[]
  /** The permanent messages after those summarised, without summary points. */
  recent: StoredMessage[]
  skills: SkillRecord[]
}

export interface ContextRows {
  /** The context as it stood with this message of the branch in view as the last. Its cost does not grow with the chat. */
  load(chatId: string, throughId?: number): ContextSlice
  summaryInForce(chatId: string): SummaryPoint | undefined
  /** The todo list as it stood at this message of the branch in view. */
  todos(chatId: string, throughId?: number): Todo[]
}

// Each query repeats the condition of a partial index, which is what lets SQLite use that index.
const IN_VIEW = 'FROM messages WHERE chat_id = ? AND in_view AND id > ? AND id <= ?'
const POINTS = `${IN_VIEW} AND kind IN ('summary', 'clear')`

export function createContextRows(sql: Queries): ContextRows {
  const select = (query: string, ...values: unknown[]) =>
    sql.all<MessageColumns>(`SELECT ${MESSAGE_COLUMNS} ${query}`, ...values).map(messageFrom)

  function summaryAt(chatId: string, throughId: number): { summary?: SummaryPoint; startId: number } {
    const [point] = select(`${POINTS} AND details ->> 'undone' IS NULL ORDER BY id DESC LIMIT 1`, chatId, 0, throughId)
    return point && isSummary(point) ? { summary: point, startId: point.throughId } : { startId: point?.id ?? 0 }
  }

  function keptBy(summary: SummaryPoint, chatId: string): StoredMessage[] {
    const [cleared] = select(`${IN_VIEW} AND kind = 'clear' ORDER BY id DESC LIMIT 1`, chatId, 0, summary.id)
    const pinned = select(`${IN_VIEW} AND pinned ORDER BY id`, chatId, cleared?.id ?? 0, summary.throughId)
    const request = select('FROM messages WHERE id = ? AND NOT pinned', summary.requestId ?? 0)
    return [...pinned, ...request]
  }

  return {
    summaryInForce: (chatId) => summaryAt(chatId, END).summary,
    todos(chatId, throughId = END) {
      const [set] = select(`${IN_VIEW} AND kind = 'todos' ORDER BY id DESC LIMIT 1`, chatId, 0, throughId)
      if (set?.role !== 'tool' || set.card?.kind !== 'todos') return []
      return sql.one(`SELECT 1 ${IN_VIEW} AND kind = 'clear'`, chatId, set.id, throughId) ? [] : set.card.todos
    },
    load(chatId, throughId = END) {
      const { summary, startId } = summaryAt(chatId, throughId)
      const [changed] = select(`${IN_VIEW} AND skill_state IS NOT NULL ORDER BY id DESC LIMIT 1`, chatId, 0, throughId)
      return {
        summary,
        kept: summary ? keptBy(summary, chatId) : [],
        recent: select(
          `${IN_VIEW} AND +keep_context AND kind IS NOT 'summary' ORDER BY id`,
          chatId,
          startId,
          throughId,
        ),
        skills: changed?.skillState ?? [],
      }
    },
  }
}
