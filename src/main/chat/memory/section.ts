import type { AgentVersion } from '../../base/agent-version.ts'
import { type Fact, factsOf } from '../../text/facts.ts'
import { clipToTokens, estimateTokens } from '../../text/tokens.ts'
import { clipPoint } from '../context/clip.ts'
import type { ChatDeps } from '../deps.ts'

const SMALL_WINDOW = { share: 0.1, maxTokens: 2000 }
const LARGE_WINDOW_SHARE = 0.05
/** However much is pinned, the rest is for the newest facts. */
const PINNED_SHARE = 0.75
const MAX_FACT_TOKENS = 200
const MORE =
  'You remember more than fits here. Facts that match a message are sent with it. Search for others with recall.'

export interface MemorySection {
  text: string
  budget: number
  /** The facts that `text` holds, where it does not hold all. */
  shown?: ReadonlySet<Fact>
}

export type QuotedFact = Pick<Fact, 'path' | 'heading' | 'text'>

const sections = new WeakMap<AgentVersion, MemorySection>()

/** All of memory if it fits, or else the pinned and the newest facts. */
export async function memorySection(deps: ChatDeps, agent: AgentVersion, window: number): Promise<MemorySection> {
  const small = Math.min(SMALL_WINDOW.maxTokens, window * SMALL_WINDOW.share)
  const budget = Math.floor(Math.max(small, window * LARGE_WINDOW_SHARE))
  const known = sections.get(agent)
  if (known?.budget === budget) return known

  const files = agent.memory.filter(({ text }) => text.trim()).map(({ path, text }) => `## ${path}\n${text.trim()}`)
  const whole = files.length > 0 ? ['# Memory', ...files].join('\n\n') : ''
  let section: MemorySection = { text: whole, budget }
  if (clipPoint(whole, budget) !== undefined) {
    const ranked = await deps.agents.rankedFacts(agent)
    const room = budget - estimateTokens(MORE)
    const pinned = firstWithin(
      ranked.filter((fact) => fact.pinned),
      room * PINNED_SHARE,
    )
    const shown = new Set(firstWithin([...pinned, ...ranked.filter((fact) => !fact.pinned)], room))
    const text = ['# Memory', listOf(factsOf(agent.memory).filter((fact) => shown.has(fact))), MORE].join('\n\n')
    section = { text, budget, shown }
  }
  sections.set(agent, section)
  return section
}

const placeOf = ({ path, heading }: QuotedFact): string => `## ${path}${heading ? `: ${heading}` : ''}`

function lineOf({ text }: QuotedFact): string {
  const start = clipToTokens(text, MAX_FACT_TOKENS)
  return `- ${start}${start === text ? '' : '…'}`
}

/** Each fact under its file and heading. */
export function listOf(facts: QuotedFact[]): string {
  return [...Map.groupBy(facts, placeOf)].map(([place, ones]) => [place, ...ones.map(lineOf)].join('\n')).join('\n')
}

/** As many of the first facts as `listOf` can write in these tokens. */
export function firstWithin<One extends QuotedFact>(facts: One[], tokens: number): One[] {
  const places = new Set<string>()
  let room = tokens
  const end = facts.findIndex((fact) => {
    const place = placeOf(fact)
    room -= estimateTokens(`${places.has(place) ? '' : `${place}\n`}${lineOf(fact)}\n`)
    places.add(place)
    return room < 0
  })
  return end < 0 ? facts : facts.slice(0, end)
}
