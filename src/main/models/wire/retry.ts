import { setTimeout as sleep } from 'node:timers/promises'
import { PrenticeError } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import type { Dialect } from '../presets.ts'
import type { RawReply } from '../backend.ts'
import type { ModelRequest } from '../service.ts'
import { type Attempt, attempt } from './attempt.ts'
import { correctionFor } from './corrections.ts'
import { explain, failureAt, RetryableFailure } from './failures.ts'

const MAX_RETRIES = 3
const FIRST_WAIT_MS = 500
/** Rate limits are counted by the minute, so quick retries would all be refused. */
const RATE_LIMIT_FACTOR = 8
const MAX_WAIT_MS = 5 * 60_000

/** Sends a request until it is answered, announcing each retry. What a refusal asks for goes into the dialect. */
export async function sendWithRetries(
  request: ModelRequest,
  options: Attempt,
  firstWaitMs: number = FIRST_WAIT_MS,
): Promise<RawReply> {
  const { target, endpoint, signal, onProgress } = options
  const known = target.dialect
  // A correction is kept only once it has worked, so a misread refusal changes nothing.
  const dialect = { ...known }
  const corrected: Partial<Dialect> = {}
  for (let retries = 0; ; ) {
    signal?.throwIfAborted()
    try {
      const reply = await attempt(request, { ...options, target: { ...target, dialect } })
      Object.assign(known, corrected)
      return reply
    } catch (error) {
      signal?.throwIfAborted()
      const correction = correctionFor(error, dialect)
      if (correction) {
        Object.assign(dialect, correction.change)
        if (!correction.isForOneRequest) Object.assign(corrected, correction.change)
        const cause = correction.notice && phrase(correction.notice, { model: target.model })
        if (cause) onProgress({ type: 'retry', attempt: retries + 1, waitMs: 0, cause })
        continue
      }
      const failure = explain(error, endpoint)
      if (!(failure instanceof RetryableFailure)) throw failure
      if (retries === MAX_RETRIES) throw new PrenticeError(failure.failure)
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
