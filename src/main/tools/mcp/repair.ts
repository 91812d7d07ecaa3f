import { isSpecType, type JSONRPCMessage } from '@modelcontextprotocol/client'
import { isRecord } from '../../../shared/json.ts'

type Fields = Record<string, unknown>

/** The lists of which a faulty entry is left out. */
const LISTS = {
  prompts: isSpecType.Prompt,
  resources: isSpecType.Resource,
  resourceTemplates: isSpecType.ResourceTemplate,
}

/** The client refuses a whole reply for one faulty entry. This mends the entry, or takes it out, before the client looks. */
export function repaired(message: JSONRPCMessage): JSONRPCMessage {
  if (!('result' in message)) return message
  const result: Fields = { ...message.result }
  if (Array.isArray(result.tools)) result.tools = result.tools.flatMap(repairedTool)
  for (const [key, isSound] of Object.entries(LISTS)) {
    if (Array.isArray(result[key])) result[key] = result[key].filter((entry) => isSound(entry))
  }
  if ('content' in result || 'structuredContent' in result) Object.assign(result, repairedOutput(result))
  if (result.nextCursor === null || result.nextCursor === '') delete result.nextCursor
  return { ...message, result }
}

/** Keeps only what Prentice uses. Without its `outputSchema`, no result is refused for differing from it. */
function repairedTool(tool: unknown): Fields[] {
  if (!isRecord(tool) || typeof tool.name !== 'string' || !tool.name) return []
  const { properties, required, ...schema } = isRecord(tool.inputSchema) ? tool.inputSchema : {}
  const entries = Object.entries(isRecord(properties) ? properties : {})
  const inputSchema = {
    ...schema,
    type: 'object',
    properties: Object.fromEntries(entries.map(([name, property]) => [name, isRecord(property) ? property : {}])),
    ...(Array.isArray(required) && { required: required.filter((name) => typeof name === 'string') }),
  }
  const description = [tool.description, tool.title].find((text) => text && typeof text === 'string')
  const mended = { name: tool.name, description, inputSchema }
  return isSpecType.Tool(mended) ? [mended] : []
}

function repairedOutput({ content, structuredContent, isError }: Fields): Fields {
  const parts = [content ?? []].flat().map((part) => (isSpecType.ContentBlock(part) ? part : asText(part)))
  // Older revisions allow only an object there.
  const isLoose = structuredContent != null && !isRecord(structuredContent)
  return {
    content: isLoose ? [...parts, asText(structuredContent)] : parts,
    structuredContent: isRecord(structuredContent) ? structuredContent : undefined,
    isError: isError === true || isError === 'true',
  }
}

function asText(part: unknown): Fields {
  const text = isRecord(part) && typeof part.text === 'string' ? part.text : part
  return { type: 'text', text: typeof text === 'string' ? text : JSON.stringify(text) }
}
