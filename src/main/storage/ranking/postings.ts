import type { Queries } from '../queries.ts'
import type { Term } from './terms.ts'

/** The messages that hold a term, and what holding it is worth. */
export interface Posting {
  term: Term
  ids: number[]
  worth: number
}

/** The part of the index to look in. */
export interface Collection {
  /** An FTS5 query that its messages match, unless it is the whole index. */
  filter?: string
  size: number
}

/** All of a search reads about this many ids, however large the index. */
const READ_IDS = 30_000
/** Only this many words are looked for among older messages, each together with the rarest others. */
const RAREST_WORDS = 4
const PARTNERS = 2

/**
 * Looks up each term. FTS5's own ranking would read every message that holds a common word. Here a common term gives
 * only its newest messages, and then those of any age that also hold one of the rarest terms.
 */
export function postingsOf(sql: Queries, terms: Term[], { filter, size }: Collection): Posting[] {
  const limit = Math.ceil(READ_IDS / Math.max(8, terms.length))
  const idsOf = (query: string): number[] =>
    JSON.parse(
      sql.column<string>(
        `SELECT json_group_array(rowid) FROM (
           SELECT rowid FROM message_search WHERE message_search MATCH ? ORDER BY rowid DESC LIMIT ?)`,
        [`text : (${query})`, filter].filter(Boolean).join(' AND '),
        limit,
      )[0] ?? '[]',
    )
  const [newest = 0] = sql.column<number>('SELECT indexed_through FROM message_search_progress')

  const found: { term: Term; ids: number[]; count: number }[] = []
  const common = new Set<string>()
  for (const term of terms) {
    if (term.refines?.every((word) => common.has(word))) continue
    const ids = idsOf(term.query)
    if (ids.length === limit) common.add(term.text)
    // The rest of the index is taken to hold it as often as the part that was read.
    const count = ids.length < limit ? ids.length : Math.min(size, (limit * newest) / (newest - (ids.at(-1) ?? 0) + 1))
    if (count > 0) found.push({ term, ids, count })
  }
  found.sort((a, b) => a.count - b.count)
  const rarest = found
    .filter(({ term }) => term.weight === 1)
    .slice(0, RAREST_WORDS)
    .map(({ term }) => term)

  return found.map(({ term, ids, count }) => {
    const worth = term.weight * Math.log(1 + (Math.max(0, size - count) + 0.5) / (count + 0.5))
    const partners = rarest.filter((other) => other !== term).slice(0, PARTNERS)
    if (ids.length < limit || !rarest.includes(term) || partners.length === 0) return { term, ids, worth }
    const older = idsOf(`${term.query} AND (${partners.map(({ query }) => query).join(' OR ')})`)
    return { term, ids: [...new Set([...ids, ...older])], worth }
  })
}
