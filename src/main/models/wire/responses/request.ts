import { dataUrl, type PreparedMessage, type PreparedRequest, type Target } from '../prepare.ts'

export function responsesBody(request: PreparedRequest, { model, dialect }: Target): object {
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
