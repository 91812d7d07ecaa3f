import { createAnalyser } from '../../text/search-terms.ts'
import type { Cache } from '../library/cache.ts'
import { compareText, keyOf } from '../view/names.ts'
import { perView, type Skill, type View } from '../view/view.ts'
import { type Query, weigh } from './query.ts'

const MAX_QUERY_LENGTH = 4000
/** This many of the index's best matches are ranked again, by their names and descriptions. */
const RERANKED = 40
const SPARE_ROWS = 3
const ROWS_GROWTH = 16
const USUAL_DESCRIPTION_TERMS = 35
/**
 * Weights of the parts of `headScore`, which is added to BM25. They were tuned on half of a set of requests and checked
 * on the rest.
 */
const WEIGHTS = { description: 0.3, name: 0.4, pairs: 0.3 }
/** An MCP server has no indexed text, so its name and description must count for more. */
const SERVER_FACTOR = 4

const SCORES = 'SELECT words.rowid AS hit, -bm25(words, 4, 2, 0.7)'
const BEST = 'ORDER BY score DESC LIMIT :limit) CROSS JOIN skills ON id = hit'
const ROWS = 'SELECT folder, score, name_terms AS name, description_terms AS description'
const OF_ONE_WEIGHT = `${ROWS} FROM (${SCORES} * :weight AS score FROM words WHERE words MATCH :match ${BEST}`
const OF_MANY_WEIGHTS = `
  WITH parts AS MATERIALIZED (
    ${SCORES} * (value ->> 0) AS part FROM json_each(:expressions) CROSS JOIN words WHERE words MATCH value ->> 1
  )
  ${ROWS} FROM (SELECT hit, sum(part) AS score FROM parts GROUP BY hit ${BEST}`

export interface SearchOptions {
  limit: number
  accepts(skill: Skill): boolean
}

type Scored = [Skill, number]

/** The search terms of a skill's name and description, joined by spaces. */
interface Head {
  name: string
  description: string
}

interface Row extends Head {
  folder: string
  score: number
}

/** A query, looked up in the index. */
interface Lookup {
  text: string
  query: Query
  /** Each word with the next. */
  pairs: [string, string][]
  /** The index's best matches, from any root, including roots that the view does not have. */
  rows(count: number): Row[]
}

const serversOf = perView(({ skills }) => skills.filter(({ server }) => server))

function lookUp(cache: Cache, text: string): Lookup {
  const words = createAnalyser()(text.slice(0, MAX_QUERY_LENGTH))
  const total = cache.query((sql) => Number(sql.column('SELECT count(*) FROM words_docsize')[0]))
  const query = weigh(cache, words, total)
  const [first, ...others] = query.expressions
  const [sql, values] =
    others.length === 0
      ? [OF_ONE_WEIGHT, { weight: first?.[0], match: first?.[1] }]
      : [OF_MANY_WEIGHTS, { expressions: JSON.stringify(query.expressions) }]
  const pairs = new Set(words.slice(1).map((word, index) => `${words[index]} ${word}`))
  return {
    text,
    query,
    pairs: Array.from(pairs, (pair) => pair.split(' ') as [string, string]),
    rows: (limit) => (first ? cache.query((queries) => queries.all<Row>(sql, { ...values, limit })) : []),
  }
}

/** The skills of a view that match a query, best first. */
export function search(cache: Cache, view: View, text: string, options: SearchOptions): Skill[] {
  const lookup = lookUp(cache, text)
  const wanted = Math.max(options.limit, RERANKED)
  // The index also holds skills that this view does not see or want, so it is asked for more until enough remain.
  for (let asked = wanted * SPARE_ROWS; ; asked *= ROWS_GROWTH) {
    const rows = lookup.rows(asked)
    const found = new Map<Skill, Row>()
    for (const row of rows) {
      const skill = view.byFolder.get(row.folder)
      if (skill && options.accepts(skill)) found.set(skill, row)
    }
    if (found.size >= wanted || rows.length < asked) return rank(lookup, view, found, options)
  }
}

function rank(lookup: Lookup, view: View, found: Map<Skill, Row>, { limit, accepts }: SearchOptions): Skill[] {
  const candidates = Array.from(found, ([skill, { score }]): Scored => [skill, score]).sort(compareScored)
  const termsOf = createAnalyser()
  const servers = serversOf(view)
    .filter(accepts)
    .map((skill): Scored => {
      const [name, description] = [skill.server?.name ?? '', skill.entry.facts.description].map((part) =>
        termsOf(part).join(' '),
      )
      return [skill, SERVER_FACTOR * headScore({ name, description } as Head, lookup)]
    })
  const reranked = [
    ...candidates
      .slice(0, RERANKED)
      .map(([skill, score]): Scored => [skill, score + headScore(found.get(skill) as Row, lookup)]),
    ...servers.filter(([, score]) => score > 0),
  ]
  const ranking = [...reranked.sort(compareScored), ...candidates.slice(RERANKED)].map(([skill]) => skill)
  const named = view.byName.get(keyOf(lookup.text.trim()))
  return [...new Set(named && accepts(named) ? [named, ...ranking] : ranking)].slice(0, limit)
}

function compareScored(one: Scored, other: Scored): number {
  return other[1] - one[1] || compareText(one[0].name, other[0].name)
}

/** What one BM25 over the whole text undervalues: the description, a name that the query covers, and phrases. */
function headScore({ name, description }: Head, { query: { terms }, pairs }: Lookup): number {
  const worth = (word: string): number => (terms.get(word)?.headRarity ?? 0) * (terms.get(word)?.weight ?? 0)
  const rarity = (word: string): number => terms.get(word)?.rarity ?? 0

  const words = description.split(' ')
  const saturation = 1.2 * (0.25 + (0.75 * words.length) / USUAL_DESCRIPTION_TERMS)
  const described = Array.from(
    Map.groupBy(
      words.filter((word) => terms.has(word)),
      (word) => word,
    ),
    ([word, { length }]) => (worth(word) * length * 2.2) / (length + saturation),
  )
  const nameWords = [...new Set(name.split(' '))]
  const covered = nameWords.filter((word) => terms.has(word))
  const both = ` ${name} | ${description} `
  const shared = pairs.filter((pair) => both.includes(` ${pair[0]} ${pair[1]} `))
  return (
    WEIGHTS.description * sum(described) +
    WEIGHTS.name * sum(covered.map(worth)) * (covered.length / nameWords.length) ** 2 +
    WEIGHTS.pairs * sum(shared.map((pair) => Math.min(...pair.map(rarity))))
  )
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0)
}
