import { codeOf, fail, messageOf, PrenticeError } from '../../../shared/errors.ts'
import { type PhraseKey, type PhraseValues } from '../../../shared/i18n/phrase.ts'
import { certificateFault } from '../../base/certificate-fault.ts'
import { RequestRefused } from '../backend.ts'
import type { Dialect } from '../dialect.ts'
import { ContextOverflow } from '../service.ts'
import { ConnectionError, ServerError } from './api.ts'
import type { Endpoint } from './endpoint.ts'

const MAX_DETAIL_LENGTH = 400

const QUOTA =
  /insufficient[_ ](quota|balance|credits)|exceeded_current_quota|credit balance is too low|"code":"?(1113|1308)\b/i
/** Qwen's words for its limit on tokens a minute, whatever gateway passes them on. */
const THROTTLED_QUOTA = /allocated quota exceeded|#token-limit/i
const BAD_KEY = /api.?key (not valid|expired)|API_KEY_INVALID|invalid.api.key/i
const NO_IMAGES =
  /(not support|unsupported|unknown variant|no endpoints)(?!.{0,20}(format|type)).{0,40}image|image(_url| input)?s? (is |are )?(not|only) supported|not a multimodal|content\.type.{0,60}\[.text.\]/i
/** A server that cannot read an image may take that for its own fault. */
const BAD_IMAGE = /(invalid|could not process|unable to process|failed to (load|decode|process)).{0,20}image/i
/** The statuses of a refusal that may be about the request's content. A firewall's or a moderator's is 403. */
const REFUSALS = [400, 403, 406, 413, 415, 422, 451]
/** LM Studio answers 200 before it finds that the model's Jinja template cannot take the request. */
const REFUSED_IN_STREAM = /invalid_request|invalid_prompt|data_inspection|content_(filter|policy)|jinja/i
const RATE_LIMIT = /rate.?limit|too many requests|throttl/i
/** A complaint about a tool quotes its names, which may be `get_rate_limit`. */
const ABOUT_A_TOOL = /schema|function|\btools[.[]/i
/** Where a server starts to quote the request or the reply, as Pydantic's errors do. A chat can hold any words. */
const ECHO = /(input|failed_generation)\\*['"]:[^]*|input_value=[^]*/
const OVERFLOW =
  /context_length_exceeded|context_window_exceeded|exceeds the context window|maximum (context|prompt) length|prompt (is )?too long|prompt exceeds max length|input token count.*exceeds|range of input length should be|exceeded model token limit|exceeds the available context size|context size has been exceeded|greater than the context length|context window exceeds limit|exceed context limit|reduce the length of the messages/i
const WINDOW_SIZE =
  /(?:"n_ctx":|maximum (?:context|prompt) length is |tokens > |model token limit: |length should be \[1, |tokens allowed \(|context length of (?:only )?)(\d+)/i
const REQUEST_SIZE =
  /(?:"n_prompt_tokens":|resulted in |you requested (?:about )?|too long: |token count \(|request contains )(\d+)/i
/** Failures to connect that trying again will not mend. */
const LASTING_FAULT = /REFUSED|ENOTFOUND|NAME_NOT_RESOLVED|SSL|EPROTO|redirect|bad port|_PROXY is not|UNSAFE_PORT/i
/** In the words of `proxyFault`, and of Chromium. */
const DEAD_PROXY = /^the proxy at |ERR_(PROXY|SOCKS)_CONNECTION_FAILED/

/** A failure that may not happen again. */
export class RetryableFailure extends PrenticeError {
  retryAfterMs: number | undefined
  rateLimited = false
  status: number | undefined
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

/** Turns whatever the client threw into `ContextOverflow`, `RetryableFailure`, `RequestRefused` or a final `PrenticeError`. */
export function explain(error: unknown, endpoint: Endpoint, sent?: { dialect: Dialect; hasImages: boolean }): Error {
  if (error instanceof PrenticeError || error instanceof ContextOverflow) return error
  if (error instanceof ConnectionError) {
    const cause = rootCause(error)
    const key = DEAD_PROXY.test(cause) ? 'models.proxyUnreachable' : 'models.unreachable'
    const untrusted = certificateFault(endpoint.connection.baseUrl, cause)
    return untrusted ?? (LASTING_FAULT.test(cause) ? failureAt : retryable)(endpoint, key, cause)
  }
  if (!(error instanceof ServerError)) return retryable(endpoint, 'models.streamBroken', rootCause(error))

  const text = wholeText(error)
  const detail = `${error.message}${upstreamCause(error)}`.replace(
    /<(style|script)[^]*?<\/\1>|<\/?[a-z!][^<>]*>/gi,
    ' ',
  )
  // An error inside a stream has no status, but gateways put one in its code.
  const status = error.status ?? (Number(/"code":"?([45]\d\d)\b/.exec(text)?.[1]) || undefined)
  const isThrottled =
    status === 429 &&
    (sent?.dialect.throttlesAsQuota || THROTTLED_QUOTA.test(text)) &&
    !/free (tier|allocated|quota)/i.test(text)
  if (status === 402 || (QUOTA.test(text) && !isThrottled)) return failureAt(endpoint, 'models.quota', detail)
  if (status === 401 || BAD_KEY.test(text))
    return failureAt(endpoint, endpoint.connection.key ? 'models.badKey' : 'models.needsKey', detail)
  const rateLimited = status === 429 || (status !== 413 && RATE_LIMIT.test(text) && !ABOUT_A_TOOL.test(text))
  // Images are most of a request's bytes, and few of its tokens.
  const hasTooMuchText = status === 413 && !sent?.hasImages
  if (!rateLimited && (hasTooMuchText || OVERFLOW.test(text))) {
    const [contextWindow, requestTokens] = [WINDOW_SIZE, REQUEST_SIZE].map(
      (size) => Number(size.exec(text)?.[1]) || undefined,
    )
    return new ContextOverflow(failureAt(endpoint, 'models.overflow', detail).message, { contextWindow, requestTokens })
  }
  const isBlind = NO_IMAGES.test(text)
  const isRefusal = status === undefined ? REFUSED_IN_STREAM.test(text) : REFUSALS.includes(status)
  if (!rateLimited && (isRefusal || isBlind || BAD_IMAGE.test(text))) {
    const refusal = new RequestRefused(failureAt(endpoint, 'models.refused', detail).failure)
    return Object.assign(refusal, isBlind && { about: 'images' })
  }
  if (rateLimited || status === undefined || status === 408 || status >= 500) {
    const failure = retryable(endpoint, rateLimited ? 'models.rateLimited' : 'models.serverError', detail)
    return Object.assign(failure, { rateLimited, status, retryAfterMs: retryAfterMs(error.headers, text) })
  }
  if (status === 404) return failureAt(endpoint, endpoint.model ? 'models.notFound' : 'models.noList', detail)
  return failureAt(endpoint, 'models.refused', detail)
}

/** Gemini wraps its error in an array, and others put the telling words in a code, so all of it is searched. */
export function wholeText(error: ServerError): string {
  return [error.message, JSON.stringify(error.body ?? '')].map(withoutEcho).join(' ')
}

export function withoutEcho(text: string): string {
  return text.replace(ECHO, '')
}

/** OpenRouter says only "Provider returned error", and keeps that provider's own words apart. */
function upstreamCause({ body }: ServerError): string {
  const raw = (body as { metadata?: { raw?: unknown } } | undefined)?.metadata?.raw
  return raw ? `: ${typeof raw === 'string' ? raw : JSON.stringify(raw)}` : ''
}

function rootCause(error: unknown): string {
  if (error instanceof Error && error.cause) return rootCause(error.cause)
  const [message, code] = [messageOf(error), codeOf(error) ?? '']
  return message.includes(code) ? message : `${code} ${message}`.trim()
}

function retryAfterMs(headers: Headers | undefined, text: string): number | undefined {
  const value = headers?.get('retry-after') || 'none'
  const waits = [
    Number(headers?.get('retry-after-ms') ?? Number.NaN),
    Number(value) * 1000,
    Date.parse(value) - Date.now(),
    // Gemini gives it in the body.
    Number(/retryDelay\W+([\d.]+)s/.exec(text)?.[1]) * 1000,
  ]
  const wait = waits.find(Number.isFinite)
  return wait === undefined ? undefined : Math.max(0, wait)
}
