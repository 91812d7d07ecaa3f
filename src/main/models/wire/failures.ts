import { APIConnectionError, APIError } from 'openai/core/error'
import { codeOf, fail, messageOf, PrenticeError } from '../../../shared/errors.ts'
import { type PhraseKey, type PhraseValues } from '../../../shared/i18n/phrase.ts'
import type { Dialect } from '../presets.ts'
import type { Connection } from '../providers.ts'
import { ContextOverflow } from '../service.ts'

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

/** Refusals that say how the request should have been written. */
const LESSONS: { says: RegExp; lesson: Partial<Dialect>; notice?: PhraseKey; isPassing?: boolean }[] = [
  { says: /\/v1\/responses|responses api/i, lesson: { api: 'responses' } },
  { says: /max_completion_tokens/, lesson: { outputLimitField: 'max_completion_tokens' } },
  { says: /stream_options/, lesson: { asksForUsage: false } },
  { says: /reasoning_content.*(missing|passed back)|missing.*reasoning_content/i, lesson: { requiresReasoning: true } },
  { says: /missing.*thought_signature/i, lesson: { requiresSignature: true } },
  { says: /signature|encrypted.content|\brs_\w+|reasoning_(content|details)/i, lesson: { replaysSigned: 'never' } },
  {
    says: /(not support|unsupported|unknown variant|no endpoints).{0,40}image|image.{0,40}(not|only) supported|not a multimodal/i,
    lesson: { seesImages: false },
    notice: 'models.noImages',
  },
  {
    says: /image.{0,60}(exceeds?|too large)|(invalid|could not process|unable to process).{0,20}image/i,
    lesson: { seesImages: false },
    notice: 'models.imageRefused',
    // It is about one picture, so other chats may still send theirs.
    isPassing: true,
  },
]

/** A failure that may pass. */
export class PassingFailure extends PrenticeError {
  retryAfterMs: number | undefined
  rateLimited = false
}

/** What a failure is about, and how to keep keys out of its message. */
export interface Scene {
  connection: Connection
  model?: string
  redact(text: string): string
}

export function failureIn(scene: Scene, key: PhraseKey, detail = '', values: PhraseValues = {}): PrenticeError {
  const { name, baseUrl, key: secret } = scene.connection
  const hidden = scene.redact(secret && secret.length > 3 ? detail.replaceAll(secret, '[redacted]') : detail)
  const brief = hidden.replace(/\s+/g, ' ').slice(0, MAX_DETAIL_LENGTH).toWellFormed()
  return fail('failed', key, { provider: name, address: baseUrl, model: scene.model ?? '', detail: brief, ...values })
}

export function passing(...cause: Parameters<typeof failureIn>): PassingFailure {
  return new PassingFailure(failureIn(...cause).failure)
}

/** The change of dialect that a refusal asks for, if it has not been made already. */
export function lessonOf(error: unknown, dialect: Dialect): (typeof LESSONS)[number] | undefined {
  if (!(error instanceof APIError) || ![400, 404, 422, 500].includes(error.status)) return undefined
  const text = wholeText(error)
  if (OVERFLOW.test(text)) return undefined
  const isNew = (lesson: Partial<Dialect>): boolean =>
    Object.entries(lesson).some(([name, value]) => dialect[name as keyof Dialect] !== value)
  return LESSONS.find(({ says, lesson }) => says.test(text) && isNew(lesson))
}

/** Turns whatever the client threw into `ContextOverflow`, `PassingFailure` or a final `PrenticeError`. */
export function explain(error: unknown, scene: Scene): Error {
  if (error instanceof PrenticeError || error instanceof ContextOverflow) return error
  if (error instanceof APIConnectionError) {
    const cause = rootCause(error)
    return (LASTING_FAULT.test(cause) ? failureIn : passing)(scene, 'models.unreachable', cause)
  }
  if (!(error instanceof APIError)) return passing(scene, 'models.streamBroken', rootCause(error))

  const text = wholeText(error)
  const detail = error.message.replace(/<(style|script)[^]*?<\/\1>|<\/?[a-z!][^<>]*>/gi, ' ')
  // An error inside a stream has no status, but gateways put one in its code.
  const status: number | undefined =
    error.status ?? (/^[45]\d\d$/.test(`${error.code}`) ? Number(error.code) : undefined)
  if (status === 402 || QUOTA.test(text)) return failureIn(scene, 'models.quota', detail)
  if (status === 401) return failureIn(scene, scene.connection.key ? 'models.badKey' : 'models.needsKey', detail)
  const rateLimited = status === 429 || (status !== 413 && RATE_LIMIT.test(text))
  if (!rateLimited && (status === 413 || OVERFLOW.test(text))) {
    const [contextWindow, requestTokens] = [WINDOW_SIZE, REQUEST_SIZE].map(
      (size) => Number(size.exec(text)?.[1]) || undefined,
    )
    return new ContextOverflow(failureIn(scene, 'models.overflow', detail).message, { contextWindow, requestTokens })
  }
  if (rateLimited || status === undefined || status === 408 || status >= 500) {
    const failure = passing(scene, rateLimited ? 'models.rateLimited' : 'models.serverError', detail)
    return Object.assign(failure, { rateLimited, retryAfterMs: retryAfterMs(error.headers) })
  }
  if (status === 404) return failureIn(scene, scene.model ? 'models.notFound' : 'models.noList', detail)
  return failureIn(scene, 'models.refused', detail)
}

/** Gemini wraps its error in an array, and others put the telling words in a code, so all of it is searched. */
function wholeText(error: APIError): string {
  return `${error.message} ${JSON.stringify(error.error ?? '')}`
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
