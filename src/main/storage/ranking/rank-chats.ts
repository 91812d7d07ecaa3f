import { setImmediate } from 'node:timers/promises'
import { NOT_QUIET, RECALLABLE } from '../chat-rows.ts'
import type { Queries } from '../queries.ts'
import { chatFilterOf } from '../search-text.ts'
import { type Period, periodIn } from './period.ts'
import { type Collection, type Posting, postingsOf } from './postings.ts'
import { type Candidate, type ScoredChat, scoreChats } from './score.ts'
import { rankingTermsOf } from './terms.ts'

/** With `agentId`, the chats which that agent may recall. Without, all that the user has. */
export interface Scope {
  agentId?: string
  exceptChatId?: string
}

/** The best matching messages that are scored in their chats, and the most that are looked at to find them. */
const CANDIDATES = { wanted: 1500, most: 12_000 }
/** An agent with this few chats is looked up by them, so that a busier agent cannot crowd it out. */
const FEW_CHATS = 50
/** Many of a period's chats may be routines' runs, in which the user asked nothing. */
const CHATS_OF_PERIOD = { wanted: 50, most: 2000 }

const IN_SCOPE = `deleted_at IS NULL AND chats.id != :except AND (:agent IS NULL OR (agent_id = :agent AND ${RECALLABLE}))
  AND ${NOT_QUIET}`
const COLUMNS = `messages.id, parent_id AS parentId, chats.id AS chatId, role, messages.created_at AS createdAt,
  octet_length(content) AS bytes`

type Bound = { agent: string | null; except: string }
type Row = Omit<Candidate, 'holds'>

/** The chats that best answer a question. Only the branch in view counts, since an edit takes back what was said. */
export async function rankChats(sql: Queries, question: string, scope: Scope): Promise<ScoredChat[]> {
  const bound = { agent: scope.agentId ?? null, except: scope.exceptChatId ?? '' }
  const period = await periodIn(question)
  // Among a million messages each stage takes tens of milliseconds, so streams run between them.
  await setImmediate()
  const collection = collectionOf(sql, bound)
  if (collection.size === 0) return []
  const postings = postingsOf(sql, rankingTermsOf(question), collection)
  await setImmediate()
  const matching = candidatesOf(sql, postings, bound)
  const ids = new Set(matching.map(({ id }) => id))
  const dated = period ? openingsIn(sql, period, bound).filter(({ id }) => !ids.has(id)) : []
  return scoreChats([...matching, ...dated], period)
}

function collectionOf(sql: Queries, bound: Bound): Collection {
  const chatIds = sql.column<string>(`SELECT id FROM chats WHERE ${IN_SCOPE} LIMIT ${FEW_CHATS + 1}`, bound)
  if (chatIds.length > FEW_CHATS) return { size: sql.column<number>('SELECT max(id) FROM messages')[0] ?? 0 }
  const [size = 0] = sql.column<number>(
    'SELECT count(*) FROM messages WHERE chat_id IN (SELECT value FROM json_each(?))',
    JSON.stringify(chatIds),
  )
  return { filter: chatFilterOf(chatIds), size }
}

function candidatesOf(sql: Queries, postings: Posting[], bound: Bound): Candidate[] {
  const scores = new Map<number, number>()
  for (const { ids, worth } of postings) for (const id of ids) scores.set(id, (scores.get(id) ?? 0) + worth)
  const least = Float64Array.from(scores.values()).sort().at(-CANDIDATES.most) ?? 0
  const best: [id: number, score: number][] = []
  for (const entry of scores) if (entry[1] >= least) best.push(entry)
  best.sort((a, b) => b[1] - a[1] || b[0] - a[0])
  const rows = sql.all<Row>(
    `SELECT ${COLUMNS} FROM json_each(:ids) AS best
     CROSS JOIN messages ON messages.id = best.value CROSS JOIN chats ON chats.id = chat_id
     WHERE in_view AND ${IN_SCOPE} LIMIT ${CANDIDATES.wanted}`,
    { ...bound, ids: JSON.stringify(best.slice(0, CANDIDATES.most).map(([id]) => id)) },
  )
  const candidates = new Map(rows.map((row): [number, Candidate] => [row.id, { ...row, holds: [] }]))
  for (const posting of postings) for (const id of posting.ids) candidates.get(id)?.holds.push(posting)
  return [...candidates.values()]
}

/** The user's first request of that period in each chat, for a question such as "what did we talk about yesterday?". */
function openingsIn(sql: Queries, period: Period, bound: Bound): Candidate[] {
  return sql
    .all<Row>(
      `SELECT ${COLUMNS} FROM (
         SELECT id FROM chats WHERE updated_at >= :from AND created_at < :to AND ${IN_SCOPE}
         ORDER BY updated_at DESC LIMIT ${CHATS_OF_PERIOD.most}
       ) AS chats CROSS JOIN messages ON messages.id = (
         SELECT id FROM messages
         WHERE chat_id = chats.id AND in_view AND role = 'user' AND created_at >= :from AND created_at < :to
           AND details ->> 'origin' IS NULL
         ORDER BY id LIMIT 1)
       LIMIT ${CHATS_OF_PERIOD.wanted}`,
      { ...bound, ...period },
    )
    .map((row) => ({ ...row, holds: [] }))
}
