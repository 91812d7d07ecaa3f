import type { Response, ResponseOutputItem, ResponseStreamEvent } from 'openai/resources/responses/responses'
import { type OnDelta, ServerError, startReply, type WireReply } from '../api.ts'

export async function readResponseStream(
  events: AsyncIterable<ResponseStreamEvent | null>,
  onDelta: OnDelta,
): Promise<WireReply> {
  const { reply, add } = startReply(onDelta)
  const items: ResponseOutputItem[] = []

  for await (const event of events) {
    switch (event?.type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        add('text', event.delta)
        break
      case 'response.reasoning_summary_part.added':
        if (reply.reasoning) add('reasoning', '\n\n')
        break
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        add('reasoning', event.delta)
        break
      case 'response.output_item.added':
        if (event.item.type === 'function_call') reply.cutCall = { name: event.item.name }
        break
      case 'response.output_item.done':
        reply.cutCall = undefined
        items.push(event.item)
        break
      case 'response.completed':
      case 'response.incomplete':
        finish(reply, event.response, items.length ? items : (event.response.output ?? []))
        break
      case 'response.failed':
        throw new ServerError(event.response.error?.message ?? event.type, { body: event.response.error })
      case 'error':
        throw new ServerError(event.message, { body: event })
    }
  }
  return reply
}

function finish(reply: WireReply, { usage, incomplete_details }: Response, items: ResponseOutputItem[]): void {
  const reason = incomplete_details?.reason
  reply.finishReason = reason === 'max_output_tokens' ? 'length' : (reason ?? 'stop')
  for (const item of items) {
    if (item.type === 'function_call')
      reply.calls.push({ id: item.call_id, name: item.name, arguments: item.arguments })
    if (item.type === 'message' && item.phase) reply.replay.phase = item.phase
    // Without its content, an item would be looked up by id at a provider that stored nothing.
    if (item.type === 'reasoning' && item.encrypted_content) {
      const { type, id, summary, encrypted_content } = item
      ;(reply.replay.items ??= []).push({ type, id, summary, encrypted_content })
    }
  }
  if (!usage?.input_tokens) return
  const cachedTokens = usage.input_tokens_details?.cached_tokens ?? 0
  const cacheWriteTokens = usage.input_tokens_details?.cache_write_tokens
  reply.usage = {
    inputTokens: usage.input_tokens,
    outputTokens: usage.output_tokens,
    cachedTokens,
    ...(cacheWriteTokens && { cacheWriteTokens }),
  }
}
