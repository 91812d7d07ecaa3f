import type { Cache } from '../library/cache.ts'

const MAX_WEIGHED_TERMS = 160
const MAX_TERMS = 48
/** Bounds the time of a long query: its commonest terms, which say least, are dropped past this many matches. */
const MAX_MATCHES = 30_000
/** In a library this small, looking at every match costs nothing. */
const SMALL_LIBRARY = 500
const SHORT_QUERY = 8
/** A term that most skills have is looked for in their names alone, if this many bear it. */
const ENOUGH_NAMES = 120

const COUNTS = `
  SELECT ifnull(max(doc), 0) AS matches, ifnull(max(iif(col = 'body', 0, doc)), 0) AS inHeads,
    total(iif(col = 'name', doc, 0)) AS inNames
  FROM vocabulary WHERE term = ?`
type Counts = Record<'matches' | 'inHeads' | 'inNames', number>

interface Term {
  text: string
  /** Its weight in the query, by its kind and how often it is repeated. */
  weight: number
  /** Its inverse document frequency among names and descriptions. */
  headRarity: number
  /** Its inverse document frequency in all text. */
  rarity: number
  matches: number
  inNames: number
}

export interface Query {
  terms: Map<string, Term>
  /** FTS5 expressions, each with the weight of its terms. */
  expressions: [number, string][]
}

/** CJK text gives about two character pairs for each word, so they weigh less. Hiragana pairs are mostly grammar. */
function weightOf(term: string, repeats: number): number {
  if (/^\p{sc=Hiragana}+$/u.test(term)) return 0.2
  const kind = /^\d+$/.test(term) || /^[\p{sc=Han}\p{scx=Kana}\p{sc=Hiragana}]/u.test(term) ? 0.55 : 1
  return repeats > 1 ? kind * 1.6 : kind
}

function rarityOf(matches: number, total: number): number {
  return Math.log(1 + (Math.max(total - matches, 0) + 0.5) / (matches + 0.5))
}

/** Weighs a query's words against the index, and picks those worth looking up. */
export function weigh(cache: Cache, words: string[], total: number): Query {
  const repeats = [...Map.groupBy(words, (word) => word)].slice(0, MAX_WEIGHED_TERMS)
  const terms = repeats.map(([text, { length }]): Term => {
    const { matches, inHeads, inNames } = cache.query((sql) => sql.one(COUNTS, text) as Counts)
    const weight = weightOf(text, length)
    return { text, weight, matches, inNames, rarity: rarityOf(matches, total), headRarity: rarityOf(inHeads, total) }
  })

  // FTS5 gives no score for a term that most skills have.
  const isEverywhere = ({ matches }: Term): boolean => total > SMALL_LIBRARY && matches > total / 2
  const chosen: Term[] = []
  let room = MAX_MATCHES
  for (const term of terms.toSorted((one, other) => other.weight * other.rarity - one.weight * one.rarity)) {
    const isNeeded = !chosen.some(({ matches }) => matches > 0)
    if (term.matches === 0 ? terms.length > SHORT_QUERY : !isNeeded && (isEverywhere(term) || room < 0)) continue
    if (chosen.length < MAX_TERMS) chosen.push(term)
    room -= term.matches
  }
  return {
    terms: new Map(terms.map((term) => [term.text, term])),
    expressions: Array.from(
      Map.groupBy(chosen, ({ weight }) => weight),
      ([weight, group]) => [weight, group.map((term) => expressionOf(term, isEverywhere(term))).join(' OR ')],
    ),
  }
}

/** A word that no skill has may be the start of one, as `postgres` is. Terms hold only letters and digits. */
function expressionOf({ text, matches, inNames }: Term, isEverywhere: boolean): string {
  if (isEverywhere && inNames >= ENOUGH_NAMES) return `name: "${text}"`
  return matches === 0 && Buffer.byteLength(text) >= 3 ? `"${text}"*` : `"${text}"`
}
