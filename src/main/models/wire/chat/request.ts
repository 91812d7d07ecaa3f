import type { ToolSpec } from '../../../base/tool.ts'
import type { Dialect } from '../../dialect.ts'
import type { ReasoningLevel } from '../../facts.ts'
import { dataUrl } from '../../images.ts'
import { type PreparedMessage, type PreparedRequest, type Target, withImagesAfterResults } from '../prepare.ts'

/** Gemini's documented stand-in for calls that it did not make. */
const FOREIGN_SIGNATURE = { google: { thought_signature: 'skip_thought_signature_validator' } }

interface WireMessage {
  role: string
  content?: string | object[]
  [field: string]: unknown
}

/** Holds as few optional parameters as can be, since each is refused somewhere. */
export function chatBody(request: PreparedRequest, { model, dialect }: Target): object {
  const messages: WireMessage[] = [
    ...(request.system ? [{ role: 'system', content: request.system }] : []),
    ...withImagesAfterResults(request.messages).map((message) => wireMessage(message, dialect)),
  ]
  if (dialect.marksCache) for (const message of new Set([messages[0], messages.at(-1)])) markCache(message)
  return {
    model,
    messages,
    ...(request.tools.length > 0 && { tools: request.tools.map(wireTool) }),
    ...(request.maxOutputTokens !== undefined && { [dialect.outputLimitField]: request.maxOutputTokens }),
    ...(request.level && effortFields(request.level, dialect)),
    ...(request.cacheKey && { prompt_cache_key: request.cacheKey }),
    stream: true,
    ...(dialect.asksForUsage && { stream_options: { include_usage: true } }),
  }
}

function effortFields(level: ReasoningLevel, { effortStyle }: Dialect): object {
  const isOn = level !== 'none'
  const named = level !== 'on' && { reasoning_effort: level }
  switch (effortStyle) {
    case 'openrouter':
      return { reasoning: { effort: level } }
    case 'thinking':
      return { thinking: { type: isOn ? 'enabled' : 'disabled' }, ...(isOn && named) }
    case 'qwen':
      return { enable_thinking: isOn, ...(isOn && named) }
    case 'template':
      return { chat_template_kwargs: { enable_thinking: isOn }, ...(isOn && named) }
    default:
      return { ...named }
  }
}

function wireTool(tool: ToolSpec): object {
  return { type: 'function', function: tool }
}

function wireMessage(message: PreparedMessage, dialect: Dialect): WireMessage {
  // Kimi's way, and so far the only one in this API.
  if (message.role === 'late-tools') return { role: 'system', tools: message.tools.map(wireTool) }
  const { role, content } = message
  if (message.role === 'tool') return { role, tool_call_id: message.toolCallId, content }
  if (message.role === 'user') {
    const images = message.images?.map((image) => ({ type: 'image_url', image_url: { url: dataUrl(image) } }))
    return { role, content: images?.length ? [{ type: 'text', text: content }, ...images] : content }
  }

  const { toolCalls, reasoning = '', replay } = message
  const wire: WireMessage = { role, content }
  if (replay?.details) wire.reasoning_details = replay.details
  else if (dialect.reasoningStandIn !== undefined)
    wire.reasoning_content = reasoning.trim() ? reasoning : dialect.reasoningStandIn
  else if (replay?.reasoningField) wire[replay.reasoningField] = reasoning
  if (toolCalls.length) {
    wire.tool_calls = toolCalls.map(({ id, ...call }, position) => {
      const standIn = dialect.requiresSignature && position === 0 ? FOREIGN_SIGNATURE : undefined
      const extra = replay?.callExtras?.[position] ?? standIn
      return { id, type: 'function', function: call, ...(extra && { extra_content: extra }) }
    })
  }
  return wire
}

function markCache(message: WireMessage | undefined): void {
  if (!message?.content) return
  const parts = typeof message.content === 'string' ? [{ type: 'text', text: message.content }] : message.content
  message.content = parts.with(-1, { ...parts.at(-1), cache_control: { type: 'ephemeral' } })
}
