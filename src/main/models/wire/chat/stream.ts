import { parseJson } from '../../../../shared/json.ts'
import type { ToolCall, Usage } from '../../service.ts'
import { type OnDelta, startReply, type WireReply } from '../api.ts'

type Loose<Shape> = { [Key in keyof Shape]?: Shape[Key] | null }

type CallDelta = Loose<{
  index: number
  id: string
  function: Loose<{ name: string; arguments: string | object }>
  extra_content: object
}>

type WireUsage = Loose<{
  prompt_tokens: number
  completion_tokens: number
  prompt_tokens_details: Loose<{ cached_tokens: number; cache_write_tokens: number }>
  prompt_cache_hit_tokens: number
  cached_tokens: number
  cost: number
}>

type Delta = Loose<{
  content: string | Loose<{ text: string }>[]
  refusal: string
  reasoning_content: string
  reasoning: string
  reasoning_details: Record<string, unknown>[]
  tool_calls: (CallDelta | null)[]
}>

export type Chunk = Loose<{
  choices: Loose<{ delta: Delta; finish_reason: string; usage: WireUsage }>[]
  usage: WireUsage
}> | null

interface OpenCall extends ToolCall {
  index: number | undefined
  extra?: object
}

const REASONING_FIELDS = ['reasoning_content', 'reasoning'] as const

export async function readChatStream(chunks: AsyncIterable<Chunk>, onDelta: OnDelta): Promise<WireReply> {
  const { reply, add } = startReply(onDelta)
  const calls: OpenCall[] = []
  for await (const chunk of chunks) {
    const choice = chunk?.choices?.[0]
    reply.usage = usageOf(chunk?.usage ?? choice?.usage) ?? reply.usage
    if (choice?.finish_reason) reply.finishReason = choice.finish_reason
    const delta = choice?.delta
    if (!delta) continue

    const field = REASONING_FIELDS.find((name) => delta[name] && typeof delta[name] === 'string')
    if (field) {
      reply.replay.reasoningField ??= field
      add('reasoning', delta[field])
    }
    const text = Array.isArray(delta.content)
      ? delta.content.map((part) => part.text).join('')
      : delta.content || delta.refusal
    add('text', text)
    for (const detail of delta.reasoning_details ?? []) addDetail((reply.replay.details ??= []), detail)
    for (const call of delta.tool_calls ?? []) if (call) addCallDelta(calls, call)
  }
  const made = calls.filter((call) => call.name || call.arguments)
  reply.calls = made.map(({ id, name, arguments: args }) => ({ id, name, arguments: args }))
  if (made.some((call) => call.extra)) reply.replay.callExtras = made.map((call) => call.extra ?? null)
  return reply
}

function addCallDelta(calls: OpenCall[], delta: CallDelta): void {
  let call = continuedCall(calls, delta)
  if (!call) calls.push((call = { id: '', name: '', arguments: '', index: delta.index ?? undefined }))
  const args = delta.function?.arguments ?? ''
  call.id ||= delta.id ?? ''
  call.name ||= delta.function?.name ?? ''
  call.arguments += typeof args === 'string' ? args : JSON.stringify(args)
  call.extra = delta.extra_content ?? call.extra
}

/** Servers omit `index`, give every call the same one, change `id` mid-call, or repeat one `id` for all calls. */
function continuedCall(calls: OpenCall[], { id, index, function: part }: CallDelta): OpenCall | undefined {
  const inSlot = index == null ? calls : calls.filter((call) => (call.index ?? index) === index)
  const sameId = (among: OpenCall[]): OpenCall | undefined =>
    id ? among.findLast((call) => call.id === id) : undefined
  if (!part?.name) return sameId(inSlot) ?? inSlot.at(-1) ?? (id ? sameId(calls) : calls.at(-1))

  const candidate = sameId(inSlot) ?? inSlot.at(-1)
  if (!candidate?.name) return candidate
  if (candidate.name !== part.name || (id && id !== candidate.id)) return undefined
  // The name again: either a server that repeats it in every delta, or a second call of the same tool.
  const opensArguments = typeof part.arguments === 'string' ? part.arguments.startsWith('{') : Boolean(part.arguments)
  return opensArguments && parseJson(candidate.arguments) !== undefined ? undefined : candidate
}

/** OpenRouter streams a block's text in pieces and its signature last; the signature covers the whole block. */
function addDetail(details: Record<string, unknown>[], detail: Record<string, unknown>): void {
  const last = details.at(-1)
  const field = { 'reasoning.text': 'text', 'reasoning.summary': 'summary' }[String(detail.type)]
  if (!field || !last || last.type !== detail.type || last.index !== detail.index || last.signature) {
    details.push({ ...detail })
    return
  }
  const text = [last[field], detail[field]].filter((piece) => typeof piece === 'string').join('')
  Object.assign(last, Object.fromEntries(Object.entries(detail).filter(([, value]) => value)), { [field]: text })
}

/** Zero means that the server does not count, and chats then keep to their own estimate. */
function usageOf(usage: WireUsage | null | undefined): Usage | undefined {
  if (!usage?.prompt_tokens) return undefined
  const cacheWriteTokens = usage.prompt_tokens_details?.cache_write_tokens
  return {
    inputTokens: usage.prompt_tokens,
    outputTokens: usage.completion_tokens ?? 0,
    cachedTokens:
      usage.prompt_tokens_details?.cached_tokens || usage.prompt_cache_hit_tokens || usage.cached_tokens || 0,
    ...(cacheWriteTokens && { cacheWriteTokens }),
    ...(typeof usage.cost === 'number' && { cost: usage.cost }),
  }
}
