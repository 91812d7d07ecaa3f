import { basename } from 'node:path'
import { createAnalyser } from '../../text/search-terms.ts'
import type { Cache } from '../library/cache.ts'
import { compareText, keyOf } from '../view/names.ts'
import { perView, type Skill, type View } from '../view/view.ts'
import { type Query, weigh } from './query.ts'

const MAX_QUERY_LENGTH = 4000
/** So many of the index's best get a closer look at their names and descriptions. */
const RERANKED = 40
const SPARE_ROWS = 3
const USUAL_DESCRIPTION_TERMS = 35
/** Beside the index's BM25 score. They were tuned on one half of a set of requests and checked on the other. */
const WEIGHTS = { description: 0.3, name: 0.4, pairs: 0.3 }
/** An MCP server has no indexed text, so its name and description must count for more. */
const SERVER_FACTOR = 4

const SCORES = 'SELECT words.rowid AS hit, -bm25(words, 4, 2, 0.7)'
const BEST = 'ORDER BY score DESC LIMIT :limit) CROSS JOIN skills ON id = hit'
const OF_ONE_WEIGHT = `SELECT folder, score, key FROM (${SCORES} * :weight AS score FROM words WHERE words MATCH :match ${BEST}`
const OF_MANY_WEIGHTS = `
  WITH parts AS MATERIALIZED (
    ${SCORES} * (value ->> 0) AS part FROM json_each(:expressions) CROSS JOIN words WHERE words MATCH value ->> 1
  )
  SELECT folder, score, key FROM (SELECT hit, sum(part) AS score FROM parts GROUP BY hit ${BEST}`

export interface SearchOptions {
  limit: number
  accepts(skill: Skill): boolean
}

type Scored = [Skill, number]
type Row = [folder: string, score: number, key: string]

/** A query, looked up in the index. */
export interface Lookup {
  text: string
  words: string[]
  query: Query
  /** The index's best, which may be of any root. */
  rows(count: number): Row[]
}

const analyserOf = perView(() => createAnalyser())
const serversOf = perView(({ skills }) => skills.filter(({ server }) => server))

export function lookUp(cache: Cache, text: string): Lookup {
  const words = createAnalyser()(text.slice(0, MAX_QUERY_LENGTH))
  const total = cache.query((prepare) => prepare('SELECT count(*) FROM words_docsize').pluck().get() as number)
  const query = weigh(cache, words, total)
  const [first, ...others] = query.expressions
  const [sql, values] =
    others.length === 0
      ? [OF_ONE_WEIGHT, { weight: first?.[0], match: first?.[1] }]
      : [OF_MANY_WEIGHTS, { expressions: JSON.stringify(query.expressions) }]
  const found = new Map<number, Row[]>()
  function rows(limit: number): Row[] {
    if (first && !found.has(limit))
      found.set(
        limit,
        cache.query(
          (prepare) =>
            prepare(sql)
              .raw()
              .all({ ...values, limit }) as Row[],
        ),
      )
    return found.get(limit) ?? []
  }
  return { text, words, query, rows }
}

/** The names that a partial view must hold to rank a lookup. */
export function namesIn({ rows }: Lookup): string[] {
  return rows(RERANKED * SPARE_ROWS).map(([, , key]) => key)
}

/** The skills of a view that match a query, best first. */
export function search(cache: Cache, view: View, text: string, options: SearchOptions): Skill[] {
  return rank(lookUp(cache, text), view, options)
}

export function rank(lookup: Lookup, view: View, options: SearchOptions): Skill[] {
  const { text, words, query } = lookup
  const termsOf = analyserOf(view)
  const pairs = new Set(pairsOf(words))
  const closely = (skill: Skill): number => headScore(skill, query, pairs, termsOf)

  const candidates = bestIndexed(lookup, view, { ...options, limit: Math.max(options.limit, RERANKED) })
  const servers = serversOf(view).filter((skill) => options.accepts(skill))
  const reranked = [
    ...candidates.slice(0, RERANKED).map(([skill, score]): Scored => [skill, score + closely(skill)]),
    ...servers.map((skill): Scored => [skill, SERVER_FACTOR * closely(skill)]).filter(([, score]) => score > 0),
  ]
  const ranking = [...reranked.sort(compareScored), ...candidates.slice(RERANKED)].map(([skill]) => skill)
  const named = view.byName.get(keyOf(text.trim()))
  return [...new Set(named && options.accepts(named) ? [named, ...ranking] : ranking)].slice(0, options.limit)
}

function compareScored([one, ofOne]: Scored, [other, ofOther]: Scored): number {
  return ofOther - ofOne || compareText(one.name, other.name)
}

/** The index also holds skills that this view does not see or want, so it is asked for more until enough remain. */
function bestIndexed(lookup: Lookup, view: View, { limit, accepts }: SearchOptions): Scored[] {
  for (let asked = limit * SPARE_ROWS; ; asked *= 16) {
    const rows = lookup.rows(asked)
    const found = new Map<Skill, number>()
    for (const [folder, score] of rows) {
      const skill = view.byFolder.get(folder)
      if (skill && accepts(skill)) found.set(skill, score)
    }
    if (found.size >= limit || rows.length < asked || view.isPartial)
      return [...found].sort(compareScored).slice(0, limit)
  }
}

function pairsOf(words: string[]): string[] {
  return words.slice(1).map((word, index) => `${words[index]} ${word}`)
}

/** What one BM25 over the whole text undervalues: the description, a name that the query covers, and phrases. */
function headScore(
  { entry, server }: Skill,
  { terms }: Query,
  pairs: Set<string>,
  termsOf: (text: string) => string[],
): number {
  const name = termsOf(server ? server.name : `${entry.facts.name} ${basename(entry.folder)}`)
  const description = termsOf(entry.facts.description)
  const worth = (word: string): number => (terms.get(word)?.headRarity ?? 0) * (terms.get(word)?.weight ?? 0)

  const saturation = 1.2 * (0.25 + (0.75 * description.length) / USUAL_DESCRIPTION_TERMS)
  const described = Array.from(
    Map.groupBy(description, (word) => word),
    ([word, { length }]) => (worth(word) * length * 2.2) / (length + saturation),
  )
  const nameWords = [...new Set(name)]
  const covered = nameWords.filter((word) => terms.has(word))
  const shared = [...new Set([...pairsOf(name), ...pairsOf(description)])].filter((pair) => pairs.has(pair))
  return (
    WEIGHTS.description * sum(described) +
    WEIGHTS.name * sum(covered.map(worth)) * (covered.length / (nameWords.length || 1)) ** 2 +
    WEIGHTS.pairs * sum(shared.map((pair) => Math.min(...pair.split(' ').map((word) => terms.get(word)?.rarity ?? 0))))
  )
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0)
}
