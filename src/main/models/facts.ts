import type { Effort } from '../../shared/contract/names.ts'

/** Providers' words for how long to reason, from least to most. `on` is for models that have only a switch. */
export const REASONING_LEVELS = ['none', 'minimal', 'low', 'medium', 'on', 'high', 'xhigh', 'max'] as const

export type ReasoningLevel = (typeof REASONING_LEVELS)[number]

/** US dollars for a million tokens. */
export interface Price {
  input: number
  output: number
  cacheRead: number
  cacheWrite: number
}

/** What the catalog or a provider's own list says of a model. A missing field is unknown. */
export interface ModelFacts {
  contextWindow?: number
  maxOutput?: number
  seesImages?: boolean
  /** The levels that it takes, in order. Empty if it does not reason. */
  levels?: ReasoningLevel[]
  /** Older Claude models take a number of tokens to think in, and no level. */
  needsThinkingBudget?: boolean
  takesLateTools?: boolean
  price?: Price
  /** A request of more tokens than this pays `higherPrice`. */
  priceStepsAt?: number
  higherPrice?: Price
}

const COMMON_LEVELS: ReasoningLevel[] = ['none', 'low', 'medium', 'high']

/** The model's least level that is as high as the effort, or else its highest. */
export function levelFor(
  effort: Effort | undefined,
  { levels = COMMON_LEVELS }: ModelFacts,
): ReasoningLevel | undefined {
  if (!effort) return undefined
  const wanted = REASONING_LEVELS.indexOf(effort === 'off' ? 'none' : effort)
  return levels.find((level) => REASONING_LEVELS.indexOf(level) >= wanted) ?? levels.at(-1)
}
