import { type Phrase, type PhraseKey, type PhraseValues, phrase } from './i18n/phrase.ts'

/** What sort of failure it is; HTTP derives its status from this. */
export type ErrorKind = 'invalid' | 'forbidden' | 'not-found' | 'conflict' | 'failed'

/** A failure as it crosses a thread, IPC or HTTP boundary. */
export interface Failure extends Phrase {
  kind: ErrorKind
}

export type Outcome<Value> = { ok: true; value: Value } | { ok: false; failure: Failure }

/** A failure with a message that names the cause, in every language. */
export class PrenticeError extends Error {
  override readonly name: string = 'PrenticeError'
  readonly failure: Failure

  constructor(failure: Failure, options?: ErrorOptions) {
    super(failure.text, options)
    this.failure = failure
  }
}

/** Use as `throw fail('not-found', 'gate.noSuchVersion', { commit })`. */
export function fail(kind: ErrorKind, key: PhraseKey, values?: PhraseValues): PrenticeError {
  return new PrenticeError({ kind, ...phrase(key, values) })
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** An error as a value of another phrase. One in which `redact` finds a secret is kept only as its redacted text. */
export function causeOf(error: unknown, redact = (text: string): string => text): Phrase | string {
  const text = redact(messageOf(error))
  return error instanceof PrenticeError && text === error.failure.text ? error.failure : text
}

export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined
}

export function failureOf(error: unknown): Failure {
  if (error instanceof PrenticeError) return error.failure
  const code = codeOf(error) ?? ''
  // SHMSIZE: SQLite could not grow the index of its write-ahead log.
  if (/^(ENOSPC|EDQUOT|SQLITE_FULL|SQLITE_IOERR_SHMSIZE)$/.test(code))
    return fail('failed', 'common.errors.diskFull').failure
  if (/^(EROFS|SQLITE_READONLY)$/.test(code)) return fail('failed', 'common.errors.diskReadOnly').failure
  return fail('failed', 'common.errors.unexpected', { cause: messageOf(error) }).failure
}

export async function outcomeOf<Value>(work: () => Value | Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { ok: true, value: await work() }
  } catch (error) {
    return { ok: false, failure: failureOf(error) }
  }
}

export function unwrap<Value>(outcome: Outcome<Value>): Value {
  if (outcome.ok) return outcome.value
  throw new PrenticeError(outcome.failure)
}

/** For work whose failure needs no report, such as looking at a file that may be gone. */
export function tryOr<Value, Fallback>(work: () => Value, fallback: Fallback): Value | Fallback {
  try {
    return work()
  } catch {
    return fallback
  }
}
