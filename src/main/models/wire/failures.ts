import { codeOf, fail, messageOf, PrenticeError } from '../../../shared/errors.ts'
import { type PhraseKey, type PhraseValues } from '../../../shared/i18n/phrase.ts'
import { ContextOverflow } from '../service.ts'
import { ConnectionError, ServerError } from './api.ts'
import type { Endpoint } from './endpoint.ts'

const MAX_DETAIL_LENGTH = 400

const QUOTA =
  /insufficient[_ ](quota|balance|credits)|exceeded_current_quota|credit balance is too low|"code":"?(1113|1308)\b/i
const RATE_LIMIT = /rate.?limit|too many requests|throttl/i
const OVERFLOW =
  /context_length_exceeded|context_window_exceeded|exceeds the context window|maximum (context|prompt) length|prompt (is )?too long|prompt exceeds max length|input token count.*exceeds|range of input length should be|exceeded model token limit|exceeds the available context size|context size has been exceeded|greater than the context length|context window exceeds limit|reduce the length of the messages/i
const WINDOW_SIZE =
  /(?:"n_ctx":|maximum (?:context|prompt) length is |tokens > |model token limit: |length should be \[1, |tokens allowed \(|context length of (?:only )?)(\d+)/i
const REQUEST_SIZE =
  /(?:"n_prompt_tokens":|resulted in |you requested (?:about )?|too long: |token count \(|request contains )(\d+)/i
/** Failures to connect that trying again will not mend. */
const LASTING_FAULT = /REFUSED|ENOTFOUND|NAME_NOT_RESOLVED|CERT|SSL|EPROTO|redirect|bad port|UNSAFE_PORT/i

/** A failure that may not happen again. */
export class RetryableFailure extends PrenticeError {
  retryAfterMs: number | undefined
  rateLimited = false
}

export function failureAt(endpoint: Endpoint, key: PhraseKey, detail = '', values: PhraseValues = {}): PrenticeError {
  const { name, baseUrl, key: secret } = endpoint.connection
  const hidden = endpoint.redact(secret && secret.length > 3 ? detail.replaceAll(secret, '[redacted]') : detail)
  const brief = hidden.replace(/\s+/g, ' ').slice(0, MAX_DETAIL_LENGTH).toWellFormed()
  return fail('failed', key, {
    provider: name,
    address: baseUrl,
    model: endpoint.model ?? '',
    detail: brief,
    ...values,
  })
}

export function retryable(...cause: Parameters<typeof failureAt>): RetryableFailure {
  return new RetryableFailure(failureAt(...cause).failure)
}

export function isOverflow(text: string): boolean {
  return OVERFLOW.test(text)
}

/** Turns whatever the client threw into `ContextOverflow`, `RetryableFailure` or a final `PrenticeError`. */
export function explain(error: unknown, endpoint: Endpoint): Error {
  if (error instanceof PrenticeError || error instanceof ContextOverflow) return error
  if (error instanceof ConnectionError) {
    const cause = rootCause(error)
    return (LASTING_FAULT.test(cause) ? failureAt : retryable)(endpoint, 'models.unreachable', cause)
  }
  if (!(error instanceof ServerError)) return retryable(endpoint, 'models.streamBroken', rootCause(error))

  const text = wholeText(error)
  const detail = error.message.replace(/<(style|script)[^]*?<\/\1>|<\/?[a-z!][^<>]*>/gi, ' ')
  // An error inside a stream has no status, but gateways put one in its code.
  const status = error.status ?? (Number(/"code":"?([45]\d\d)\b/.exec(text)?.[1]) || undefined)
  if (status === 402 || QUOTA.test(text)) return failureAt(endpoint, 'models.quota', detail)
  if (status === 401) return failureAt(endpoint, endpoint.connection.key ? 'models.badKey' : 'models.needsKey', detail)
  const rateLimited = status === 429 || (status !== 413 && RATE_LIMIT.test(text))
  if (!rateLimited && (status === 413 || OVERFLOW.test(text))) {
    const [contextWindow, requestTokens] = [WINDOW_SIZE, REQUEST_SIZE].map(
      (size) => Number(size.exec(text)?.[1]) || undefined,
    )
    return new ContextOverflow(failureAt(endpoint, 'models.overflow', detail).message, { contextWindow, requestTokens })
  }
  if (rateLimited || status === undefined || status === 408 || status >= 500) {
    const failure = retryable(endpoint, rateLimited ? 'models.rateLimited' : 'models.serverError', detail)
    return Object.assign(failure, { rateLimited, retryAfterMs: retryAfterMs(error.headers) })
  }
  if (status === 404) return failureAt(endpoint, endpoint.model ? 'models.notFound' : 'models.noList', detail)
  return failureAt(endpoint, 'models.refused', detail)
}

/** Gemini wraps its error in an array, and others put the telling words in a code, so all of it is searched. */
export function wholeText(error: ServerError): string {
  return `${error.message} ${JSON.stringify(error.body ?? '')}`
}

function rootCause(error: unknown): string {
  if (error instanceof Error && error.cause) return rootCause(error.cause)
  const [message, code] = [messageOf(error), codeOf(error) ?? '']
  return message.includes(code) ? message : `${code} ${message}`.trim()
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const value = headers?.get('retry-after') || 'none'
  const waits = [
    Number(headers?.get('retry-after-ms') ?? Number.NaN),
    Number(value) * 1000,
    Date.parse(value) - Date.now(),
  ]
  const wait = waits.find(Number.isFinite)
  return wait === undefined ? undefined : Math.max(0, wait)
}
