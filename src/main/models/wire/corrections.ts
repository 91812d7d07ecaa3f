import { type Dialect, UNKNOWN_REASONING } from '../dialect.ts'
import { ServerError } from './api.ts'
import { isOverflow, wholeText, withoutEcho } from './failures.ts'

/** Below this, an output limit is of no use. */
const MIN_OUTPUT_LIMIT = 1000

export interface Correction {
  change: Partial<Dialect>
  /** It answers to this request's size or to today's balance, and not to how the server is. */
  isForOneRequest?: boolean
}

/** Refusals that say how the request should have been written. */
const CORRECTIONS: [says: RegExp, change: Partial<Dialect>][] = [
  [/\/v1\/responses|responses api/i, { api: 'responses' }],
  [/max_completion_tokens/, { outputLimitField: 'max_completion_tokens' }],
  [/stream_options/, { asksForUsage: false }],
  [/prompt_cache_key/, { sendsCacheKey: false }],
  [/reasoning.summar/i, { asksForSummaries: false }],
  [/proto field is not repeating/i, { needsSingleTypes: true }],
  [/reasoning_content.*(missing|passed back)|missing.*reasoning_content/i, { reasoningStandIn: UNKNOWN_REASONING }],
  [/missing.*thought_signature/i, { requiresSignature: true }],
  [/signature|encrypted.content|\brs_\w+|reasoning_(content|details)/i, { replaysSigned: 'never' }],
]

/** The change of dialect that a refusal asks for, if it has not been made already. */
export function correctionFor(error: unknown, dialect: Dialect, sentLimit: number | undefined): Correction | undefined {
  if (!(error instanceof ServerError) || ![400, 402, 404, 422, 500].includes(error.status ?? 0)) return undefined
  const text = wholeText(error)
  const isNew = ({ change }: Correction): boolean =>
    Object.entries(change).some(([name, value]) => dialect[name as keyof Dialect] !== value)
  const lowered = sentLimit ? lowerLimit(withoutEcho(error.message), sentLimit) : undefined
  if (lowered && isNew(lowered)) return lowered
  if (error.status === 402 || isOverflow(text)) return undefined
  return CORRECTIONS.filter(([says]) => says.test(text))
    .map(([, change]) => ({ change }))
    .find(isNew)
}

function lowerLimit(text: string, sent: number): Correction | undefined {
  const isLower = (limit: number): boolean => limit >= MIN_OUTPUT_LIMIT && limit < sent
  const [, input, window] = /(\d+) \+ \d+ > (\d+)/.exec(text) ?? []
  const fitting = Number(/can only afford (\d+)/.exec(text)?.[1] ?? Number(window) - Number(input))
  if (isLower(fitting)) return { change: { maxOutput: fitting }, isForOneRequest: true }
  if (!Number.isNaN(fitting)) return undefined

  const namesLimit = /max_?(completion_|output_|new_)?tokens|in the (completion|output)|output tokens/i.test(text)
  if (!namesLimit) return undefined
  if (isOverflow(text)) return { change: { sendsOutputLimit: 'never' }, isForOneRequest: true }
  // Servers word it in many ways, and all name their highest limit.
  const named = (text.match(/(?<![\w.-])\d+(?![\w-])/g) ?? []).map(Number).filter(isLower)
  return named.length ? { change: { maxOutput: Math.max(...named) } } : undefined
}
