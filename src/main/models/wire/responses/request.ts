import type { ToolSpec } from '../../../base/tool.ts'
import { dataUrl } from '../../images.ts'
import { type PreparedMessage, type PreparedRequest, type Target, withImagesAfterResults } from '../prepare.ts'

export function responsesBody(request: PreparedRequest, { model, dialect, facts }: Target): object {
  const reasoning = {
    ...(request.level && { effort: request.level }),
    ...(dialect.asksForSummaries && facts.levels?.length !== 0 && request.level !== 'none' && { summary: 'auto' }),
  }
  return {
    model,
    ...(request.system && { instructions: request.system }),
    input: withImagesAfterResults(request.messages).flatMap(inputItems),
    ...(request.tools.length > 0 && { tools: request.tools.map(wireTool) }),
    ...(request.maxOutputTokens !== undefined && { max_output_tokens: request.maxOutputTokens }),
    ...(Object.keys(reasoning).length > 0 && { reasoning }),
    ...(request.cacheKey && { prompt_cache_key: request.cacheKey }),
    // Nothing is kept at the provider, so reasoning must travel with the chat.
    store: false,
    ...(dialect.replaysSigned !== 'never' && { include: ['reasoning.encrypted_content'] }),
    stream: true,
  }
}

function wireTool(tool: ToolSpec): object {
  // Strict is the default here, and would make every optional argument required.
  return { type: 'function', ...tool, strict: false }
}

function inputItems(message: PreparedMessage): object[] {
  if (message.role === 'late-tools')
    return [{ type: 'additional_tools', role: 'developer', tools: message.tools.map(wireTool) }]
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
