import type { ModelProgress, ToolCall, Usage } from '../service.ts'
import type { Endpoint } from './endpoint.ts'
import type { PreparedRequest, Target } from './prepare.ts'
import type { Replay } from './replay.ts'

/** One API that servers speak. `registry.ts` lists them. */
export interface WireApi {
  /** The JSON to send. */
  body(request: PreparedRequest, target: Target): object
  /** Sends it once and reads the stream. Turns its SDK's errors into `ServerError` and `ConnectionError`. */
  send(body: object, exchange: Exchange): Promise<WireReply>
}

export interface Exchange {
  endpoint: Endpoint
  signal: AbortSignal
  /** Passes a stream's events through, to time the silence between them. */
  watch<Event>(events: AsyncIterable<Event>, response: Response): AsyncIterable<Event>
  onDelta: OnDelta
}

export type OnDelta = (delta: Extract<ModelProgress, { delta: string }>) => void

/** A reply as the server gave it, before it is known to be whole. */
export interface WireReply {
  content: string
  reasoning: string
  calls: ToolCall[]
  /** A call that was begun and is not in `calls`. */
  cutCall?: { name?: string }
  /** As the server put it. Missing if the stream ended early. */
  finishReason?: string
  usage?: Usage
  replay: Omit<Replay, 'origin' | 'prefix'>
}

/** An empty reply, and a way to add streamed text to it that also shows the text. */
export function startReply(onDelta: OnDelta): {
  reply: WireReply
  add(type: 'text' | 'reasoning', delta?: string | null): void
} {
  const reply: WireReply = { content: '', reasoning: '', calls: [], replay: {} }
  return {
    reply,
    add(type, delta) {
      if (!delta) return
      reply[type === 'text' ? 'content' : 'reasoning'] += delta
      onDelta({ type, delta })
    },
  }
}

/** An error from any API's SDK, in one shape. */
export class ServerError extends Error {
  /** Missing for an error inside a stream. */
  readonly status: number | undefined
  /** The error's JSON. */
  readonly body: unknown
  readonly headers: Headers | undefined

  constructor(message: string, { status, body, headers }: Partial<Pick<ServerError, 'status' | 'body' | 'headers'>>) {
    super(message)
    this.status = status
    this.body = body
    this.headers = headers
  }
}

/** No reply came at all. The cause says why. */
export class ConnectionError extends Error {}
