import type {
  BetaContentBlockParam as Block,
  BetaImageBlockParam,
  BetaMessageParam,
  BetaTool,
  MessageCreateParamsStreaming,
} from '@anthropic-ai/sdk/resources/beta/messages/messages'
import type { Image, ToolSpec } from '../../../base/tool.ts'
import type { PreparedMessage, PreparedRequest, Target } from '../prepare.ts'

const CACHED = { cache_control: { type: 'ephemeral' } } as const
const MIN_THINKING_BUDGET = 1024
const THINKING_BUDGETS: Record<string, number> = { low: 2048, medium: 8192, high: 16_384 }
/** For models that have left the catalog: Claude 4.5 and older. */
const BEFORE_ADAPTIVE = /claude-(3|[a-z]+-4(-[0-5])?(-\d{8})?$)/
/** With no deferred tool from the start, the first late tool changes the hidden prompt and misses the cache. */
const PLACEHOLDER_TOOL: BetaTool = {
  name: 'unused',
  description: 'Not available.',
  input_schema: { type: 'object' },
  defer_loading: true,
}

interface Turn {
  role: BetaMessageParam['role']
  content: Block[]
}

export function messagesBody(request: PreparedRequest, target: Target): MessageCreateParamsStreaming {
  const { model, dialect } = target
  const messages = turnsOf(request.messages)
  // A one-off request would pay for writing a cache that nothing reads.
  const marksCache = dialect.marksCache && request.tools.length > 0
  if (marksCache) {
    // A marker finds an older cache only within 20 blocks, so the end of the last request gets one too.
    const lastReply = messages.findLastIndex(({ role }) => role === 'assistant')
    for (const turn of [messages[lastReply - 1], messages.at(-1)]) Object.assign(turn?.content.at(-1) ?? {}, CACHED)
  }
  const maxTokens = request.maxOutputTokens ?? target.usualOutputLimit
  return {
    model,
    max_tokens: maxTokens,
    ...(request.tools.length > 0 && {
      tools: [...request.tools.map(toolOf), ...(dialect.takesLateTools ? [PLACEHOLDER_TOOL] : [])],
    }),
    ...(request.system && { system: [{ type: 'text', text: request.system, ...(marksCache && CACHED) }] }),
    messages: messages as BetaMessageParam[],
    ...thinkingFields(request, target, maxTokens),
    stream: true,
  }
}

function thinkingFields(
  { level }: PreparedRequest,
  { model, facts, dialect }: Target,
  maxTokens: number,
): Pick<MessageCreateParamsStreaming, 'thinking' | 'output_config'> {
  const adaptive = { type: 'adaptive', display: 'summarized' } as const
  if (!level) {
    // A model that always thinks shows none of it unless asked.
    const alwaysThinks = facts.levels?.length && !facts.levels.includes('none')
    return alwaysThinks && dialect.effortStyle !== 'never' ? { thinking: adaptive } : {}
  }
  if (level === 'none') return { thinking: { type: 'disabled' } }
  if (!(facts.needsThinkingBudget ?? BEFORE_ADAPTIVE.test(model)))
    return { thinking: adaptive, output_config: { effort: level as 'high' } }
  // Thinking counts against the output limit, and must leave room for an answer.
  const budget = Math.min(THINKING_BUDGETS[level] ?? Infinity, Math.floor(maxTokens / 2))
  return budget < MIN_THINKING_BUDGET ? {} : { thinking: { type: 'enabled', budget_tokens: budget } }
}

function toolOf({ name, description, parameters }: ToolSpec): BetaTool {
  return { name, description, input_schema: parameters as BetaTool.InputSchema }
}

/** Tool results and the user's messages that follow one another make one turn. */
function turnsOf(messages: PreparedMessage[]): Turn[] {
  const turns: Turn[] = []
  for (const message of messages) {
    const role = message.role === 'late-tools' ? 'system' : message.role === 'tool' ? 'user' : message.role
    const last = turns.at(-1)
    if (last?.role === role) last.content.push(...blocksOf(message))
    else turns.push({ role, content: blocksOf(message) })
  }
  return turns
}

function blocksOf(message: PreparedMessage): Block[] {
  if (message.role === 'assistant') return replyBlocks(message)
  if (message.role === 'late-tools') {
    return message.tools.map((tool) => ({
      type: 'tool_addition',
      tool: { type: 'tool_definition', definition: toolOf(tool) },
    }))
  }
  const content = [{ type: 'text' as const, text: message.content }, ...(message.images ?? []).map(imageBlock)]
  return message.role === 'user' ? content : [{ type: 'tool_result', tool_use_id: message.toolCallId, content }]
}

function imageBlock({ mediaType, base64 }: Image): BetaImageBlockParam {
  return { type: 'image', source: { type: 'base64', media_type: mediaType as 'image/png', data: base64 } }
}

/** Signed thinking must come back in its place among the text and the calls. */
function replyBlocks({ content, toolCalls, replay }: Extract<PreparedMessage, { role: 'assistant' }>): Block[] {
  const blocks: Block[] = []
  const added = { chars: 0, calls: 0 }
  function addUpTo({ chars, calls }: typeof added): void {
    const text = content.slice(added.chars, chars)
    if (text.trim()) blocks.push({ type: 'text', text })
    for (const { id, name, arguments: input } of toolCalls.slice(added.calls, calls)) {
      blocks.push({ type: 'tool_use', id, name, input: JSON.parse(input) })
    }
    Object.assign(added, { chars, calls })
  }
  for (const { block, after } of replay?.thinking ?? []) {
    addUpTo(after)
    blocks.push({ ...block } as Block)
  }
  addUpTo({ chars: Infinity, calls: Infinity })
  return blocks
}
