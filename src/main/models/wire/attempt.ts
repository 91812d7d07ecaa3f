import { randomUUID } from 'node:crypto'
import type OpenAI from 'openai'
import { ContextOverflow, type ModelProgress, type ModelReply, type ModelRequest, type ToolCall } from '../service.ts'
import type { RawReply, WireApi } from './api.ts'
import { chatApi } from './chat.ts'
import { eventsOf } from './events.ts'
import { failureIn, passing, type Scene } from './failures.ts'
import { MAX_CALL_ID_LENGTH, prepare, type Target, wireName } from './prepare.ts'
import { responsesApi } from './responses.ts'

/** Reasoning models think in silence, and a local one may read a long prompt for many minutes. */
const IDLE_SECONDS = { remote: 300, local: 900 }
const WHOLE_FINISHES = new Set([
  'stop',
  'tool_calls',
  'function_call',
  'end_turn',
  'tool_use',
  'stop_sequence',
  'eos',
  'end',
])

export interface Attempt {
  client: OpenAI
  target: Target
  scene: Scene
  signal: AbortSignal | undefined
  onProgress(progress: ModelProgress): void
}

/** Sends a request once. */
export async function attempt(
  request: ModelRequest,
  { client, target, scene, signal, onProgress }: Attempt,
): Promise<ModelReply> {
  const api: WireApi = target.dialect.api === 'responses' ? responsesApi : chatApi
  const prepared = prepare(request, target)
  const body = api.body(prepared, target)
  onProgress({ type: 'request', body })
  // Worked out while the server thinks, and kept.
  setImmediate(prepared.prefix)

  const { settings, local } = scene.connection
  const seconds = settings.idleSeconds ?? IDLE_SECONDS[local ? 'local' : 'remote']
  const stall = new AbortController()
  const watchdog = setTimeout(() => stall.abort(passing(scene, 'models.stalled', '', { seconds })), seconds * 1000)
  const ended = signal ? AbortSignal.any([signal, stall.signal]) : stall.signal
  let events = 0
  function onEvent(): void {
    watchdog.refresh()
    events += 1
  }

  let raw: RawReply
  try {
    const response = await client.post(api.path, { body, stream: true, signal: ended }).asResponse()
    raw = await api.read(
      eventsOf(response, { signal: ended, onEvent, hangUp: () => stall.abort(passing(scene, 'models.streamCut')) }),
      onProgress,
    )
    const type = response.headers.get('content-type') ?? ''
    if (!events && /html|json/.test(type)) throw failureIn(scene, 'models.notAStream', type)
  } catch (error) {
    throw ended.aborted ? ended.reason : error
  } finally {
    clearTimeout(watchdog)
  }
  signal?.throwIfAborted()
  if (!raw.finishReason) stall.signal.throwIfAborted()

  const finish = judge(raw, request, target, scene)
  const hasReplay = Object.keys(raw.replay).length > 0
  return {
    message: {
      role: 'assistant',
      content: raw.content,
      toolCalls: finish === 'length' ? [] : finalCalls(raw.calls, request),
      ...(raw.reasoning && { reasoning: raw.reasoning }),
      ...(hasReplay && { replay: { origin: target.origin, prefix: prepared.prefix(), ...raw.replay } }),
    },
    finish,
    ...(raw.usage && { usage: raw.usage }),
  }
}

function judge(
  raw: RawReply,
  request: ModelRequest,
  { dialect, contextWindow }: Target,
  scene: Scene,
): ModelReply['finish'] {
  const isEmpty = !raw.content && !raw.reasoning && !raw.calls.length
  const assumed = scene.connection.settings.omitsFinishReason && !isEmpty ? 'stop' : undefined
  const reason = raw.finishReason?.toLowerCase() ?? assumed
  if (!reason) throw passing(scene, 'models.streamCut')
  const isCut = reason === 'length' || reason === 'max_tokens'
  const requestTokens = raw.usage?.inputTokens
  // Hidden reasoning can use up a limit that we set, which says nothing about the window.
  const mayBeFull = !request.maxOutputTokens || (requestTokens ?? 0) + request.maxOutputTokens > contextWindow
  if (
    reason === 'model_context_window_exceeded' ||
    (isCut && isEmpty && mayBeFull && (raw.usage?.outputTokens ?? 0) <= 1) ||
    (dialect.overflowsSilently && (requestTokens ?? 0) > contextWindow)
  ) {
    throw new ContextOverflow(failureIn(scene, 'models.overflow', reason).message, { requestTokens })
  }
  if (isCut) return 'length'
  if (WHOLE_FINISHES.has(reason)) return 'stop'
  const mayPass = /error|insufficient_system_resource|malformed_function_call/.test(reason)
  throw (mayPass ? passing : failureIn)(scene, 'models.oddFinish', reason)
}

/** Gives each call its tool's real name, and an id that no other call in the request has. */
function finalCalls(calls: ToolCall[], { tools, messages }: ModelRequest): ToolCall[] {
  if (!calls.length) return calls
  const names = new Map(tools.map(({ name }) => [wireName(name), name]))
  const taken = new Set<string>()
  const isTaken = (id: string) => taken.has(id) || messages.some((m) => m.role === 'tool' && m.toolCallId === id)
  return calls.map((call) => {
    const isUsable = call.id?.trim() && call.id.length <= MAX_CALL_ID_LENGTH && !isTaken(call.id)
    const id = isUsable ? call.id : `call_${randomUUID().replaceAll('-', '')}`
    taken.add(id)
    return { id, name: names.get(call.name) ?? call.name, arguments: call.arguments.trim() ? call.arguments : '{}' }
  })
}
