import { type RawReply, RequestRefused, type SendOptions } from '../backend.ts'
import { APIS } from '../registry.ts'
import { ContextOverflow, type ModelRequest } from '../service.ts'
import type { WireReply } from './api.ts'
import type { Endpoint } from './endpoint.ts'
import { failureAt, retryable } from './failures.ts'
import { prepare, type Target } from './prepare.ts'

/** Reasoning models think in silence, and a local one may read a long prompt for many minutes. */
const IDLE_SECONDS = { remote: 300, local: 900 }
const WHOLE_FINISHES = /^(stop|tool_calls|function_call|end_turn|tool_use|stop_sequence|pause_turn|eos|end)$/
const FILTERED_FINISHES = /content_filter|refusal|sensitive|safety|prohibited/

export interface Attempt extends SendOptions {
  target: Target
  endpoint: Endpoint
}

/** Sends a request once. */
export async function attempt(request: ModelRequest, options: Attempt): Promise<RawReply> {
  const { target, endpoint, signal, onProgress } = options
  const api = await APIS[target.dialect.api]()
  const prepared = prepare(request, target)
  const body = api.body(prepared, target)
  onProgress({ type: 'request', body })

  const { settings, local } = endpoint.connection
  const seconds = settings.idleSeconds ?? IDLE_SECONDS[local ? 'local' : 'remote']
  const stall = new AbortController()
  const watchdog = setTimeout(() => stall.abort(retryable(endpoint, 'models.stalled', '', { seconds })), seconds * 1000)
  const ended = signal ? AbortSignal.any([signal, stall.signal]) : stall.signal

  async function* watch<Event>(events: AsyncIterable<Event>, { headers }: Response): AsyncIterable<Event> {
    let isEmpty = true
    for await (const event of events) {
      watchdog.refresh()
      isEmpty = false
      yield event
    }
    const type = headers.get('content-type') ?? ''
    if (isEmpty && /html|json/.test(type)) throw failureAt(endpoint, 'models.notAStream', type)
  }

  let reply: WireReply
  try {
    reply = await api.send(body, { endpoint, signal: ended, watch, onDelta: onProgress })
  } catch (error) {
    throw ended.aborted ? ended.reason : error
  } finally {
    clearTimeout(watchdog)
  }
  // The SDKs end an aborted stream without an error.
  signal?.throwIfAborted()
  if (!reply.finishReason) stall.signal.throwIfAborted()

  const { content, reasoning, calls, cutCall, usage, replay } = reply
  return {
    content,
    reasoning,
    calls,
    cutCall,
    finish: finishOf(reply, request, options),
    usage,
    ...(Object.keys(replay).length > 0 && { replay: { origin: target.origin, prefix: prepared.prefix(), ...replay } }),
  }
}

/** Throws unless the reply is whole, or was cut only by the output limit. */
function finishOf(reply: WireReply, request: ModelRequest, { target, endpoint }: Attempt): RawReply['finish'] {
  const {
    dialect,
    facts: { contextWindow },
  } = target
  const isEmpty = !reply.content && !reply.reasoning && !reply.calls.length
  const assumed = endpoint.connection.settings.omitsFinishReason && !isEmpty ? 'stop' : undefined
  const reason = reply.finishReason?.toLowerCase() ?? assumed
  if (!reason) throw retryable(endpoint, 'models.streamCut')
  const isCut = reason === 'length' || reason === 'max_tokens'
  const requestTokens = reply.usage?.inputTokens
  // Hidden reasoning can use up a limit that we set, which says nothing about the window.
  const mayBeFull = !request.maxOutputTokens || (requestTokens ?? 0) + request.maxOutputTokens > contextWindow
  if (
    reason === 'model_context_window_exceeded' ||
    (isCut && isEmpty && mayBeFull && (reply.usage?.outputTokens ?? 0) <= 1) ||
    (dialect.overflowsSilently && (requestTokens ?? 0) > contextWindow)
  ) {
    throw new ContextOverflow(failureAt(endpoint, 'models.overflow', reason).message, { requestTokens })
  }
  if (isCut) return 'length'
  if (WHOLE_FINISHES.test(reason)) return 'stop'
  if (FILTERED_FINISHES.test(reason)) {
    throw Object.assign(new RequestRefused(failureAt(endpoint, 'models.oddFinish', reason).failure), {
      about: 'content',
    })
  }
  const isTemporary = /error|insufficient_system_resource|malformed_function_call/.test(reason)
  throw (isTemporary ? retryable : failureAt)(endpoint, 'models.oddFinish', reason)
}
