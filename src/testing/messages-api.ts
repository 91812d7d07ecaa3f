import { type Answer, sse } from './wire.ts'

export function messageEvents(...events: { type: string; [field: string]: unknown }[]): Answer {
  const text = events.map((event) => `event: ${event.type}\n${sse(event)}`).join('')
  return (response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).end(text)
}

/** A reply of Anthropic's Messages API, streamed as that does: each block starts empty and is filled by deltas. */
export function claudeReply(blocks: any[], stop_reason = 'end_turn', usage: object = { input_tokens: 10 }): Answer {
  const events = blocks.flatMap((block, index) => {
    const { text, thinking, signature, input } = block
    const json = JSON.stringify(input)
    const [emptied, deltas] = {
      text: () => [{ text: '' }, [{ type: 'text_delta', text }]],
      thinking: () => [
        { thinking: '', signature: '' },
        [
          { type: 'thinking_delta', thinking },
          { type: 'signature_delta', signature },
        ],
      ],
      tool_use: () => [
        { input: {} },
        [json.slice(0, 1), json.slice(1)].map((partial_json) => ({ type: 'input_json_delta', partial_json })),
      ],
      redacted_thinking: () => [{}, []],
    }[block.type as 'text']() as [object, object[]]
    return [
      { type: 'content_block_start', index, content_block: { ...block, ...emptied } },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ]
  })
  return messageEvents(
    { type: 'message_start', message: { usage: { ...usage, output_tokens: 1 } } },
    { type: 'ping' },
    ...events,
    { type: 'message_delta', delta: { stop_reason }, usage: { input_tokens: null, output_tokens: 20 } },
    { type: 'message_stop' },
  )
}
