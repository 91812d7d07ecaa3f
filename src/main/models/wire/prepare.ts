import { fail } from '../../../shared/errors.ts'
import { isRecord, parseJson } from '../../../shared/json.ts'
import type { Image, ToolSpec } from '../../base/tool.ts'
import type { Dialect } from '../dialect.ts'
import { levelFor, type ReasoningLevel } from '../facts.ts'
import type { Found } from '../find-facts.ts'
import { toolsAddedBy, withoutLateTools } from '../late-tools.ts'
import { MAX_CALL_ID_LENGTH, MAX_TOOLS, type ModelRequest, type ToolCall } from '../service.ts'
import { portableId, portableToolName } from '../tool-names.ts'
import { outputLimit } from './output-limit.ts'
import { prefixStamps, type Replay, usableReplay } from './replay.ts'
import { portableSchema } from './schema.ts'

export interface Target {
  model: string
  /** The address and the model, which together made any signature. */
  origin: string
  dialect: Dialect
  facts: Found
  /** From the settings, for a request that has no limit of its own. */
  usualOutputLimit: number
}

export type PreparedMessage =
  | { role: 'user'; content: string; images?: Image[] }
  | { role: 'assistant'; content: string; toolCalls: ToolCall[]; reasoning?: string; replay?: Replay }
  | { role: 'tool'; toolCallId: string; content: string; images?: Image[] }
  | { role: 'late-tools'; tools: ToolSpec[] }

/** A request with nothing in it that some server is known to refuse, ready for any API. */
export interface PreparedRequest {
  system: string
  messages: PreparedMessage[]
  tools: ToolSpec[]
  maxOutputTokens: number | undefined
  level: ReasoningLevel | undefined
  cacheKey: string | undefined
  /** The stamp of everything before the reply. */
  prefix(): string
}

export function prepare(given: ModelRequest, target: Target): PreparedRequest {
  const { dialect, facts } = target
  const request = dialect.takesLateTools ? given : withoutLateTools(given)
  if (request.tools.length > MAX_TOOLS) {
    throw fail('invalid', 'models.tooManyTools', { tools: request.tools.length, limit: MAX_TOOLS })
  }
  const stampAt = prefixStamps(request)
  const callId = (id: string): string => (dialect.keepsCallIds ? id : portableId(id, MAX_CALL_ID_LENGTH))
  const portableTool = ({ name, description, parameters }: ToolSpec): ToolSpec => ({
    name: portableToolName(name),
    description: description.toWellFormed(),
    parameters: portableSchema(parameters, dialect),
  })
  const messages: PreparedMessage[] = []
  /** They wait for the next reply, since nothing may come between a call and its result. */
  const lateTools: ToolSpec[] = []
  function addLateTools(): void {
    if (lateTools.length) messages.push({ role: 'late-tools', tools: lateTools.splice(0).map(portableTool) })
  }

  request.messages.forEach((message, index) => {
    const content = message.content.toWellFormed()
    if (message.role !== 'assistant') {
      const input = { content: content.trim() ? content : '(empty)', images: message.images }
      lateTools.push(...toolsAddedBy(message))
      messages.push(
        message.role === 'user'
          ? { role: 'user', ...input }
          : { role: 'tool', toolCallId: callId(message.toolCallId), ...input },
      )
    } else if (content.trim() || message.toolCalls.length) {
      addLateTools()
      messages.push({
        role: 'assistant',
        content,
        toolCalls: message.toolCalls.map((call) => ({
          id: callId(call.id),
          name: portableToolName(call.name),
          arguments: replayableArguments(call.arguments),
        })),
        reasoning: message.reasoning?.toWellFormed(),
        replay: usableReplay(message.replay, target, () => stampAt(index)),
      })
    }
  })
  addLateTools()

  return {
    system: request.system.toWellFormed(),
    messages,
    tools: request.tools.map(portableTool),
    maxOutputTokens: outputLimit(request, target),
    level: dialect.effortStyle === 'never' ? undefined : levelFor(request.effort, facts),
    cacheKey: dialect.sendsCacheKey ? request.chatKey : undefined,
    prefix: () => stampAt(request.messages.length),
  }
}

/** For APIs whose tool messages hold only text: their images follow the whole batch of results. */
export function withImagesAfterResults(messages: PreparedMessage[]): PreparedMessage[] {
  const images: Image[] = []
  return messages.flatMap((message, index): PreparedMessage | PreparedMessage[] => {
    if (message.role !== 'tool') return message
    images.push(...(message.images ?? []))
    if (!images.length || messages[index + 1]?.role === 'tool') return message
    return [message, { role: 'user', content: 'The images from the tool results above:', images: images.splice(0) }]
  })
}

/** Servers parse old arguments again, so one bad call would fail every later request. */
function replayableArguments(text: string): string {
  return isRecord(parseJson(text)) ? text.toWellFormed() : '{}'
}
