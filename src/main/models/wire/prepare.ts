import { fail } from '../../../shared/errors.ts'
import { estimateTokens } from '../../text/tokens.ts'
import type { Dialect } from '../presets.ts'
import type { Image, ToolSpec } from '../../base/tool.ts'
import { MAX_CALL_ID_LENGTH, type ModelMessage, type ModelRequest, type ToolCall } from '../service.ts'
import { portableId, portableToolName } from '../tool-names.ts'
import { prefixStamps, type Replay, usableReplay } from './replay.ts'
import { portableSchema } from './schema.ts'

const MAX_TOOLS = 128
/** Room for the guess at a request's size being too low. */
const INPUT_SLACK = 1.15
const MIN_OUTPUT_TOKENS = 256

export interface Target {
  model: string
  /** The address and the model, which together made any signature. */
  origin: string
  dialect: Dialect
  contextWindow: number
}

export type PreparedMessage =
  | { role: 'user'; content: string; images?: Image[] }
  | { role: 'assistant'; content: string; toolCalls: ToolCall[]; reasoning?: string; replay?: Replay }
  | { role: 'tool'; toolCallId: string; content: string }

/** A request with nothing in it that some server refuses, ready for either API. */
export interface PreparedRequest {
  system: string
  messages: PreparedMessage[]
  tools: ToolSpec[]
  maxOutputTokens: number | undefined
  /** The stamp of everything before the reply. */
  prefix(): string
}

export function dataUrl({ mediaType, base64 }: Image): string {
  return `data:${mediaType};base64,${base64}`
}

export function prepare(request: ModelRequest, target: Target): PreparedRequest {
  if (request.tools.length > MAX_TOOLS) {
    throw fail('invalid', 'models.tooManyTools', { tools: request.tools.length, limit: MAX_TOOLS })
  }
  const stampAt = prefixStamps(request)
  const { keepsCallIds, seesImages } = target.dialect
  const callId = (id: string): string => (keepsCallIds ? id : portableId(id, MAX_CALL_ID_LENGTH))
  const messages: PreparedMessage[] = []
  let toolImages: Image[] = []

  request.messages.forEach((message, index) => {
    if (isPlainText(message)) return void messages.push(message as PreparedMessage)
    if (message.role === 'assistant') {
      if (!message.content.trim() && !message.toolCalls.length) return
      messages.push({
        role: 'assistant',
        content: message.content.toWellFormed(),
        toolCalls: message.toolCalls.map((call) => ({
          id: callId(call.id),
          name: portableToolName(call.name),
          arguments: replayableArguments(call.arguments),
        })),
        reasoning: message.reasoning?.toWellFormed(),
        replay: usableReplay(message.replay, target, () => stampAt(index)),
      })
      return
    }
    const images = seesImages ? (message.images ?? []) : []
    const content = textOf(message, seesImages)
    if (message.role === 'user') {
      messages.push({ role: 'user', content, images })
      return
    }
    messages.push({ role: 'tool', toolCallId: callId(message.toolCallId), content })
    toolImages.push(...images)
    // A tool message holds only text, and nothing may come between the results of one batch.
    if (toolImages.length && request.messages[index + 1]?.role !== 'tool') {
      messages.push({ role: 'user', content: 'The images from the tool results above:', images: toolImages })
      toolImages = []
    }
  })

  return {
    system: request.system.toWellFormed(),
    messages,
    tools: request.tools.map(({ name, description, parameters }) => ({
      name: portableToolName(name),
      description: description.toWellFormed(),
      parameters: portableSchema(parameters),
    })),
    maxOutputTokens: outputLimit(request, target.contextWindow),
    prefix: () => stampAt(request.messages.length),
  }
}

/** Most of a long chat, which need not be copied for every request. */
function isPlainText(message: ModelMessage): boolean {
  if (message.role === 'tool' || !message.content.trim() || !message.content.isWellFormed()) return false
  return message.role === 'user' ? !message.images : !message.toolCalls.length && !message.reasoning && !message.replay
}

function textOf({ content, images }: Exclude<ModelMessage, { role: 'assistant' }>, seesImages: boolean): string {
  const note = images?.length && !seesImages ? '\n[An image was left out: it could not be sent to you. Say so.]' : ''
  return (content.trim() ? content.toWellFormed() : '(empty)') + note
}

/** Servers parse old arguments again, so one bad call would fail every later request. */
function replayableArguments(text: string): string {
  try {
    JSON.parse(text)
    return text.trimStart().startsWith('{') ? text.toWellFormed() : '{}'
  } catch {
    return '{}'
  }
}

/** Some servers count the limit against the window, and refuse a request whose sum is too large. */
function outputLimit({ system, tools, messages, maxOutputTokens }: ModelRequest, window: number): number | undefined {
  if (maxOutputTokens === undefined) return undefined
  const parts = messages.map((message) => [message.content, message.role === 'assistant' ? message.toolCalls : ''])
  const input = estimateTokens(JSON.stringify([system, tools, parts]))
  return Math.floor(Math.min(maxOutputTokens, Math.max(MIN_OUTPUT_TOKENS, window - input * INPUT_SLACK)))
}
