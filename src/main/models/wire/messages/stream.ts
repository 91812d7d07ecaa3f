import type { ContentBlock, MessageDeltaUsage, RawMessageStreamEvent } from '@anthropic-ai/sdk/resources/messages'
import type { ToolCall, Usage } from '../../service.ts'
import { type OnDelta, startReply, type WireReply } from '../api.ts'

type Counts = Partial<MessageDeltaUsage>

export async function readMessageStream(
  events: AsyncIterable<RawMessageStreamEvent>,
  onDelta: OnDelta,
): Promise<WireReply> {
  const { reply, add } = startReply(onDelta)
  const blocks = new Map<number, ContentBlock>()
  const calls = new Map<number, ToolCall>()
  const counts: Counts = {}

  function start(index: number, block: ContentBlock): void {
    blocks.set(index, block)
    if (block.type === 'text') add('text', block.text)
    if (block.type === 'thinking') add('reasoning', (reply.reasoning && '\n\n') + block.thinking)
    if (block.type === 'tool_use') calls.set(index, { id: block.id, name: block.name, arguments: '' })
    if (block.type === 'thinking' || block.type === 'redacted_thinking') {
      ;(reply.replay.thinking ??= []).push({ block, after: { chars: reply.content.length, calls: calls.size } })
    }
  }

  for await (const event of events) {
    if (event.type === 'message_start') Object.assign(counts, event.message.usage)
    if (event.type === 'content_block_start') start(event.index, event.content_block)
    if (event.type === 'message_delta') {
      reply.finishReason = event.delta.stop_reason ?? reply.finishReason
      // These counts are totals, and null where they have not changed.
      Object.assign(counts, Object.fromEntries(Object.entries(event.usage ?? {}).filter(([, count]) => count)))
    }
    if (event.type !== 'content_block_delta') continue
    const { delta, index } = event
    const [block, call] = [blocks.get(index), calls.get(index)]
    if (delta.type === 'text_delta') add('text', delta.text)
    if (delta.type === 'input_json_delta' && call) call.arguments += delta.partial_json
    if (delta.type === 'signature_delta' && block?.type === 'thinking') block.signature = delta.signature
    if (delta.type === 'thinking_delta' && block?.type === 'thinking') {
      block.thinking += delta.thinking
      add('reasoning', delta.thinking)
    }
  }

  for (const [index, call] of calls) {
    // Some gateways give the whole input at the start of the block.
    call.arguments ||= JSON.stringify((blocks.get(index) as { input?: object }).input ?? {})
    reply.calls.push(call)
  }
  // Thinking that was cut off has no signature, and would be refused.
  if (reply.replay.thinking?.some(({ block }) => block.type === 'thinking' && !block.signature)) reply.replay = {}
  return { ...reply, usage: usageOf(counts) }
}

/** Anthropic's `input_tokens` are only those that the cache had no part in. */
function usageOf(counts: Counts): Usage | undefined {
  const cachedTokens = counts.cache_read_input_tokens ?? 0
  const cacheWriteTokens = counts.cache_creation_input_tokens ?? 0
  const inputTokens = (counts.input_tokens ?? 0) + cachedTokens + cacheWriteTokens
  if (!inputTokens) return undefined
  return {
    inputTokens,
    outputTokens: counts.output_tokens ?? 0,
    cachedTokens,
    ...(cacheWriteTokens && { cacheWriteTokens }),
  }
}
