import type { ApiName } from '../../shared/contract/settings.ts'

/** Every way in which one server's wire format differs from another's. */
export interface Dialect {
  api: ApiName
  outputLimitField: 'max_tokens' | 'max_completion_tokens'
  /** Whether the usual output limit is sent: never, where it fits the window, or always, lowered to fit. */
  sendsOutputLimit: 'never' | 'if-it-fits' | 'always'
  /** The highest output limit that a refusal has named. */
  maxOutput?: number
  asksForUsage: boolean
  /** Which fields of a chat completion say how long to reason. */
  effortStyle: 'never' | 'openai' | 'openrouter' | 'thinking' | 'qwen' | 'template'
  asksForSummaries: boolean
  /** Wants `reasoning_content` on every assistant message, and takes this where there was none. */
  reasoningStandIn?: string
  /** Wants a thought signature on replayed tool calls. */
  requiresSignature: boolean
  /** When signed reasoning may be sent back to the model that made it. */
  replaysSigned: 'always' | 'same-prefix' | 'never'
  /** Reads meaning into its own call ids, so they must not be rewritten. */
  keepsCallIds: boolean
  /** Refuses a list of types in a schema, and has `nullable` instead. */
  needsSingleTypes: boolean
  /** Caches a prompt only up to `cache_control` markers. */
  marksCache: boolean
  sendsCacheKey: boolean
  takesLateTools: boolean
  /** Answers a request that did not fit as if it had. */
  overflowsSilently: boolean
  /** Its limit on tokens a minute has the code that others give to spent credit. */
  throttlesAsQuota: boolean
}

export const USUAL_DIALECT: Dialect = {
  api: 'chat',
  outputLimitField: 'max_tokens',
  sendsOutputLimit: 'if-it-fits',
  asksForUsage: true,
  effortStyle: 'openai',
  asksForSummaries: false,
  requiresSignature: false,
  replaysSigned: 'always',
  keepsCallIds: false,
  needsSingleTypes: false,
  marksCache: false,
  sendsCacheKey: false,
  takesLateTools: false,
  overflowsSilently: false,
  throttlesAsQuota: false,
}

/** Kimi counts empty reasoning as missing. */
export const UNKNOWN_REASONING = '(not recorded)'
