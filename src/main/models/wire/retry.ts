import { setTimeout as sleep } from 'node:timers/promises'
import { PrenticeError } from '../../../shared/errors.ts'
import { type RawReply, RequestRefused } from '../backend.ts'
import type { Dialect } from '../dialect.ts'
import { imagesSentWith } from '../images.ts'
import type { ModelRequest } from '../service.ts'
import { type Attempt, attempt } from './attempt.ts'
import { correctionFor } from './corrections.ts'
import { explain, failureAt, RetryableFailure } from './failures.ts'
import { optionalFieldsIn, withoutFields } from './optional-fields.ts'
import { outputLimit } from './output-limit.ts'

const MAX_RETRIES = 3
const FIRST_WAIT_MS = 500
/** Rate limits are counted by the minute, so the waits must add up to one. */
const RATE_LIMIT_FACTOR = 18
const MAX_WAIT_MS = 5 * 60_000
/** These answer 500 to a request that the model's chat template cannot take. */
const REFUSES_WITH_500 = ['llamacpp', 'ollama']

export interface RetryOptions {
  /** The changes that refusals have asked for. One is added only once it has worked, so a misread refusal changes nothing. */
  corrected: Partial<Dialect>
  firstWaitMs?: number
}

/** Sends a request until it is answered, announcing each retry. */
export async function sendWithRetries(
  request: ModelRequest,
  options: Attempt,
  { corrected, firstWaitMs = FIRST_WAIT_MS }: RetryOptions,
): Promise<RawReply> {
  const { endpoint, signal, onProgress } = options
  const dialect = withoutFields({ ...options.target.dialect, ...corrected }, options.withoutFields ?? [])
  const target = { ...options.target, dialect }
  const untried: Partial<Dialect> = {}
  for (let retries = 0; ; ) {
    signal?.throwIfAborted()
    try {
      const reply = await attempt(request, { ...options, target })
      Object.assign(corrected, untried)
      return reply
    } catch (error) {
      signal?.throwIfAborted()
      const correction = correctionFor(error, dialect, outputLimit(request, target))
      if (correction) {
        Object.assign(dialect, correction.change)
        if (!correction.isForOneRequest) Object.assign(untried, correction.change)
        continue
      }
      const hasImages = request.messages.some((message) => imagesSentWith(message).length)
      let failure = explain(error, endpoint, { dialect, hasImages })
      if (failure instanceof RetryableFailure && retries === MAX_RETRIES) {
        const mayBeRefusal =
          failure.status === 500 && REFUSES_WITH_500.includes(target.facts.server ?? endpoint.connection.preset.id)
        failure = new (mayBeRefusal ? RequestRefused : PrenticeError)(failure.failure)
      }
      if (failure instanceof RequestRefused) failure.optionalFields = () => optionalFieldsIn(request, target)
      if (!(failure instanceof RetryableFailure)) throw failure
      const backoff = firstWaitMs * 2 ** retries * (failure.rateLimited ? RATE_LIMIT_FACTOR : 1)
      const waitMs = Math.round(failure.retryAfterMs ?? backoff * (1 + Math.random() / 4))
      if (waitMs > MAX_WAIT_MS)
        throw failureAt(endpoint, 'models.longWait', '', { minutes: Math.ceil(waitMs / 60_000) })
      const { kind: _, ...cause } = failure.failure
      onProgress({ type: 'retry', attempt: ++retries, waitMs, cause })
      await sleep(waitMs, undefined, { signal }).catch(() => signal?.throwIfAborted())
    }
  }
}
