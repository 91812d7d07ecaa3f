import type { AgentVersion } from '../../base/agent-version.ts'
import { createPacer } from '../../base/slices.ts'
import { type Fact, factsOf } from '../../text/facts.ts'
import { createAnalyser } from '../../text/search-terms.ts'
import { CHINESE_STOP_WORDS } from '../../text/stop-words.ts'

const MAX_QUERY_CHARS = 4000
/** A fact must score this share of the best one, or have a word that this few facts have. */
const LEAST_SHARE = 0.4
const FEW = 3
/** One Chinese character can be a word, but mostly is only part of one. */
const CHARACTER_WEIGHT = 0.3

const indexes = new WeakMap<AgentVersion, Map<string, Fact[]>>()

function createTermReader(): (text: string) => Set<string> {
  const analyse = createAnalyser()
  return (text) => {
    const terms = [...analyse(text), ...(text.match(/\p{sc=Han}/gu) ?? [])]
    return new Set(terms.filter((term) => !CHINESE_STOP_WORDS.has(term)))
  }
}

async function indexOf(agent: AgentVersion): Promise<Map<string, Fact[]>> {
  const known = indexes.get(agent)
  if (known) return known
  const index = new Map<string, Fact[]>()
  const [termsOf, pace] = [createTermReader(), createPacer()]
  for (const fact of factsOf(agent.memory)) {
    await pace()
    const topic = fact.path.replace(/^memory\/|\.\w+$/g, '')
    for (const term of termsOf(`${topic} ${fact.heading ?? ''} ${fact.text}`)) {
      const holders = index.get(term)
      if (holders) holders.push(fact)
      else index.set(term, [fact])
    }
  }
  indexes.set(agent, index)
  return index
}

/** The facts that share words with a text, the best first. A rare word counts for more. */
export async function factsMatching(agent: AgentVersion, text: string): Promise<Fact[]> {
  const index = await indexOf(agent)
  const { length: total } = factsOf(agent.memory)
  const scores = new Map<Fact, number>()
  const singledOut = new Set<Fact>()
  for (const term of createTermReader()(text.slice(0, MAX_QUERY_CHARS))) {
    const holders = index.get(term) ?? []
    const worth = Math.log(1 + total / holders.length) * (/^\p{sc=Han}$/u.test(term) ? CHARACTER_WEIGHT : 1)
    for (const fact of holders) scores.set(fact, (scores.get(fact) ?? 0) + worth)
    if (holders.length <= FEW) for (const fact of holders) singledOut.add(fact)
  }
  // A later line is as a rule the newer fact.
  const ranked = [...scores].sort((a, b) => b[1] - a[1] || b[0].start - a[0].start)
  const least = (ranked[0]?.[1] ?? 0) * LEAST_SHARE
  return ranked.filter(([fact, score]) => score >= least || singledOut.has(fact)).map(([fact]) => fact)
}
