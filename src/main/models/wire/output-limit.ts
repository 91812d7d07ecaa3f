import { estimateTokens } from '../../text/tokens.ts'
import { allTools } from '../late-tools.ts'
import type { ModelRequest } from '../service.ts'
import type { Target } from './prepare.ts'

/** Room for the estimate of a request's size being too low. */
const INPUT_SLACK = 1.15
const MIN_OUTPUT_TOKENS = 256
/** The usual limit is at most half the window, but a small window gets no limit rather than a tight one. */
const MIN_USUAL_LIMIT = 8192

/** The limit to send. Some servers count it against the window, and refuse a request whose sum is too large. */
export function outputLimit(request: ModelRequest, { dialect, facts, usualOutputLimit }: Target): number | undefined {
  const { contextWindow, windowSource, maxOutput = Infinity } = facts
  const isNeeded =
    request.maxOutputTokens !== undefined || dialect.sendsOutputLimit === 'always' || dialect.api === 'messages'
  if (!isNeeded && dialect.sendsOutputLimit === 'never') return undefined
  const wanted = request.maxOutputTokens ?? Math.min(usualOutputLimit, Math.max(contextWindow / 2, MIN_USUAL_LIMIT))
  const limit = Math.floor(Math.min(wanted, maxOutput, dialect.maxOutput ?? Infinity))
  const room = Math.floor(contextWindow - inputTokens(request) * INPUT_SLACK)
  if (limit <= room) return limit
  // The window is then the limit, and the server knows the request's size better.
  if (!isNeeded) return undefined
  return windowSource === 'guess' && room < 0 ? limit : Math.min(limit, Math.max(MIN_OUTPUT_TOKENS, room))
}

function inputTokens(request: ModelRequest): number {
  let tokens = estimateTokens(request.system + JSON.stringify(allTools(request)))
  for (const message of request.messages) {
    tokens += estimateTokens(message.content)
    if (message.role === 'assistant') for (const call of message.toolCalls) tokens += estimateTokens(call.arguments)
  }
  return tokens
}
