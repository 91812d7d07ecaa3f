import type { ToolSpec } from '../base/tool.ts'
import type { ModelMessage, ModelRequest } from './service.ts'

export function toolsAddedBy(message: ModelMessage): ToolSpec[] {
  return (message.role !== 'assistant' && message.addsTools) || []
}

/** Every tool that the model may call, in the order of arrival. A name that comes twice keeps its last definition. */
export function allTools({ tools, messages }: ModelRequest): ToolSpec[] {
  return [...new Map([...tools, ...messages.flatMap(toolsAddedBy)].map((tool) => [tool.name, tool])).values()]
}

/** The same request with its late tools declared at the top. Any model takes that, at the price of its cache. */
export function withoutLateTools(request: ModelRequest): ModelRequest {
  if (!request.messages.some((message) => toolsAddedBy(message).length)) return request
  const messages = request.messages.map((message) =>
    toolsAddedBy(message).length ? { ...message, addsTools: undefined } : message,
  )
  return { ...request, tools: allTools(request), messages }
}
