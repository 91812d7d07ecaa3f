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
const READ_IDS = 40_000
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

  const found = terms
    .map((term) => {
      const ids = idsOf(term.query)
      const isCut = ids.length === limit
      // The rest of the index is taken to hold it as often as the part that was read.
      const count = isCut ? Math.min(size, (limit * newest) / (newest - (ids.at(-1) ?? 0) + 1)) : ids.length
      return { term, ids, isCut, count }
    })
    .filter(({ count }) => count > 0)
    .sort((a, b) => a.count - b.count)
  const rarestWords = found.filter(({ term }) => term.weight === 1).slice(0, PARTNERS + 1)

  return found.map(({ term, ids, isCut, count }) => {
    const partners = rarestWords.filter((other) => other.term !== term).slice(0, PARTNERS)
    const needsOlder = isCut && term.weight === 1 && partners.length > 0
    const older = needsOlder ? idsOf(`${term.query} AND (${partners.map((other) => other.term.query).join(' OR ')})`) : []
    const rarity = Math.log(1 + (Math.max(0, size - count) + 0.5) / (count + 0.5))
    return { term, ids: needsOlder ? [...new Set([...ids, ...older])] : ids, worth: term.weight * rarity }
  })
}
