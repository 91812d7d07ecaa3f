import type { ModelDetails } from '../../shared/contract/models.ts'
import { PrenticeError } from '../../shared/errors.ts'
import type { ModelProgress, ModelRequest, ToolCall, Usage } from './service.ts'

/**
 * What runs one model: a server, or the built-in engine. It only carries requests and replies. `createModel` adds what
 * every model needs, such as finding reasoning and calls that were written as text.
 */
export interface Backend {
  readonly details: ModelDetails
  /** Whether it can take a message's `addsTools` without changing what came before. If not, it never sees any. */
  readonly takesLateTools: boolean
  /** Throws `ContextOverflow`, `RequestRefused`, the signal's reason, or a `PrenticeError` that names the cause. */
  send(request: ModelRequest, options: SendOptions): Promise<RawReply>
  /** The price of this usage, where it is known. */
  costOf?(usage: Usage): Promise<number | undefined>
}

export interface SendOptions {
  signal: AbortSignal | undefined
  onProgress(progress: ModelProgress): void
  /** Some of those that a refusal named as optional. */
  withoutFields?: readonly string[]
}

/** A reply as the model gave it. */
export interface RawReply {
  content: string
  reasoning: string
  /** Ids may be blank or repeated. */
  calls: ToolCall[]
  finish: 'stop' | 'length'
  /** The output limit fell inside a call, which is not in `calls`. */
  cutCall?: { name?: string }
  usage?: Usage
  /** Plain JSON that comes back on this message in later requests, whichever model those go to. */
  replay?: unknown
}

/** The request was refused for something in it, and not for a key, credit, a rate limit or an outage. */
export class RequestRefused extends PrenticeError {
  /** Where the refusal says so: the model takes no images at all, or a filter objects to words or pictures. */
  about: 'images' | 'content' | undefined
  /** The names of the fields that the request had and could do without. */
  optionalFields: () => Promise<string[]> = async () => []

  /** The provider's own words. */
  get detail(): string {
    const detail = this.failure.values?.detail
    return typeof detail === 'string' && detail ? detail : this.message
  }
}
