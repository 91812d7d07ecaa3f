import { APIError } from 'openai/core/error'
import type { Response, ResponseOutputItem, ResponseStreamEvent } from 'openai/resources/responses/responses'
import type { OnDelta, RawReply, WireApi } from './api.ts'
import { dataUrl, type PreparedMessage, type PreparedRequest, type Target } from './prepare.ts'

export const responsesApi: WireApi<ResponseStreamEvent | null> = {
  body: responsesBody,
  path: '/responses',
  read: readResponseStream,
}

function responsesBody(request: PreparedRequest, { model, dialect }: Target): object {
  return {
    model,
    ...(request.system && { instructions: request.system }),
    input: request.messages.flatMap(inputItems),
    // Strict is the default here, and would make every optional argument required.
    ...(request.tools.length > 0 && {
      tools: request.tools.map((tool) => ({ type: 'function', ...tool, strict: false })),
    }),
    ...(request.maxOutputTokens !== undefined && { max_output_tokens: request.maxOutputTokens }),
    // Nothing is kept at the provider, so reasoning must travel with the chat.
    store: false,
    ...(dialect.replaysSigned !== 'never' && { include: ['reasoning.encrypted_content'] }),
    stream: true,
  }
}

function inputItems(message: PreparedMessage): object[] {
  const { role, content } = message
  if (message.role === 'tool') return [{ type: 'function_call_output', call_id: message.toolCallId, output: content }]
  if (message.role === 'user') {
    const images = message.images?.map((image) => ({ type: 'input_image', image_url: dataUrl(image), detail: 'auto' }))
    return [{ role, content: images?.length ? [{ type: 'input_text', text: content }, ...images] : content }]
  }
  const { items = [], phase } = message.replay ?? {}
  return [
    ...items,
    ...(content ? [{ type: 'message', role, content, ...(phase && { phase }) }] : []),
    ...message.toolCalls.map(({ id, ...call }) => ({ type: 'function_call', call_id: id, ...call })),
  ]
}

async function readResponseStream(
  events: AsyncIterable<ResponseStreamEvent | null>,
  onDelta: OnDelta,
): Promise<RawReply> {
  const reply: RawReply = { content: '', reasoning: '', calls: [], replay: {} }
  const items: ResponseOutputItem[] = []
  for await (const event of events) {
    switch (event?.type) {
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        reply.content += event.delta
        onDelta({ type: 'text', delta: event.delta })
        break
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        reply.reasoning += event.delta
        onDelta({ type: 'reasoning', delta: event.delta })
        break
      case 'response.output_item.done':
        items.push(event.item)
        break
      case 'response.completed':
      case 'response.incomplete':
        finish(reply, event.response, items.length ? items : (event.response.output ?? []))
        break
      case 'response.failed':
        throw new APIError(undefined, event.response.error ?? undefined, undefined, undefined)
      case 'error':
        throw new APIError(undefined, event, undefined, undefined)
    }
  }
  return reply
}

function finish(reply: RawReply, { usage, incomplete_details }: Response, items: ResponseOutputItem[]): void {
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
  reply.usage = { inputTokens: usage.input_tokens, outputTokens: usage.output_tokens, cachedTokens }
}
