import { randomUUID } from 'node:crypto'
import type {
  ChatHistoryItem,
  ChatModelFunctionCall,
  ChatModelFunctions,
  ChatModelResponse,
  ChatWrapper,
  LlamaText,
} from 'node-llama-cpp'
import { isRecord, parseJson } from '../../../../shared/json.ts'
import type { ToolSpec } from '../../../base/tool.ts'
import { allTools } from '../../late-tools.ts'
import type { AssistantMessage, ModelMessage, ModelRequest, ToolCall } from '../../service.ts'
import { portableSchema } from '../../wire/schema.ts'
import type { Format } from './format.ts'
import { grammarOf } from './grammar.ts'
import type { Library } from './protocol.ts'
import { spaced, spacingIn } from './spacing.ts'

/** A request in the library's terms. */
export interface Prompt {
  history: ChatHistoryItem[]
  /** Writes the history with the request's first tools only, whichever functions it is given. */
  wrapper: ChatWrapper
  /** What the grammar lets the model call: the late tools too. */
  functions: ChatModelFunctions | undefined
  text: LlamaText
}

export function createPrompt(library: Library, format: Format, request: ModelRequest): Prompt {
  const all = allTools(request)
  // The first tools bring the instructions for calling any.
  const declared = request.tools.length ? request.tools : all
  const verbatim = createVerbatim()
  const history = historyOf(library, format, request, verbatim)
  const isGeneric = format.calls === 'generic'
  const system = [request.system, isGeneric && declared.length && genericInstructions(format, declared)].filter(Boolean)
  if (system.length) history.unshift({ type: 'system', text: system.join('\n\n') })

  const availableFunctions = isGeneric ? undefined : functionsOf(declared, (schema) => schema)
  const wrapper = new (class extends library.ChatWrapper {
    readonly wrapperName = format.wrapper.wrapperName
    override readonly settings = format.wrapper.settings
    override generateContextState: ChatWrapper['generateContextState'] = ({ chatHistory }) => {
      const state = format.wrapper.generateContextState({ chatHistory, availableFunctions })
      return { ...state, contextText: verbatim.fill(state.contextText) }
    }
  })()
  return {
    history,
    wrapper,
    functions: isGeneric || format.calls === 'template' ? functionsOf(all, grammarOf) : undefined,
    text: wrapper.generateContextState({ chatHistory: history }).contextText,
  }
}

function functionsOf(tools: ToolSpec[], convert: (schema: object) => object): ChatModelFunctions | undefined {
  if (!tools.length) return undefined
  return Object.fromEntries(
    tools.map(({ name, description, parameters }) => [
      name,
      { description, params: convert(portableSchema(parameters)) },
    ]),
  ) as ChatModelFunctions
}

function listOf(tools: ToolSpec[]): string {
  return tools
    .map(({ name, description, parameters }) =>
      JSON.stringify({ name, description, parameters: portableSchema(parameters) }),
    )
    .join('\n')
}

/** The library's own text shows every parameter as required. */
function genericInstructions({ wrapper }: Format, tools: ToolSpec[]): string {
  const example = wrapper.generateFunctionCall('tool_name', { parameter: 'value' }).toString()
  return `You can call these tools:\n${listOf(tools)}\n\nTo call one, write only this, and its result will follow:\n${example}`
}

interface Verbatim {
  /** Gives a string to hand to the library in place of the text. */
  hold(text: string): string
  fill(text: LlamaText): LlamaText
}

/** Wrappers write results as JSON, which makes a file one escaped line. They get a placeholder to write instead. */
function createVerbatim(): Verbatim {
  const texts: string[] = []
  const mark = randomUUID()
  const placeholders = new RegExp(`(?:"\\\\)?"?${mark}-(\\d+)-(?:\\\\")?"?`, 'g')
  return {
    hold: (text) => `${mark}-${texts.push(text) - 1}-`,
    fill: (text) =>
      text.mapValues((value) =>
        typeof value === 'string' ? value.replace(placeholders, (_, index) => texts[index] ?? '') : value,
      ),
  }
}

/** The library keeps calls and their results inside the model's turn. The last item is the turn to write or go on with. */
function historyOf(library: Library, format: Format, request: ModelRequest, verbatim: Verbatim): ChatHistoryItem[] {
  const history: ChatHistoryItem[] = []
  const calls = new Map<string, ChatModelFunctionCall>()
  let openTurn: ChatModelResponse | undefined

  function textOf({ content, addsTools }: Exclude<ModelMessage, AssistantMessage>): string {
    const isLate = addsTools?.length && request.tools.length
    return isLate ? `${content}\n\nFrom here on you can call these tools too:\n${listOf(addsTools)}` : content
  }

  function callOf({ id, name, arguments: written }: ToolCall, index: number): ChatModelFunctionCall {
    const parsed = objectIn(written)
    const [params, args] = parsed ? [parsed, written] : [{}, '{}']
    const raw =
      format.calls === 'tags'
        ? taggedCall(library, name, params)
        : format.wrapper.generateFunctionCall(name, format.calls === 'json' ? params : verbatim.hold(args))
    const call = {
      type: 'functionCall' as const,
      name,
      params,
      result: '',
      rawCall: raw.toJSON(),
      startsNewChunk: !index,
    }
    calls.set(id, call)
    return call
  }

  for (const message of request.messages) {
    if (message.role === 'tool') {
      const call = calls.get(message.toolCallId)
      if (call) call.result = verbatim.hold(textOf(message))
    } else if (message.role === 'user') {
      history.push({ type: 'user', text: textOf(message) })
      openTurn = undefined
    } else {
      if (!openTurn) history.push((openTurn = { type: 'model', response: [] }))
      openTurn.response.push(...wordsOf(message), ...message.toolCalls.map(callOf))
      if (!message.toolCalls.length) openTurn = undefined
    }
  }
  return openTurn ? history : [...history, { type: 'model', response: [] }]
}

function objectIn(json: string): object | undefined {
  const value = parseJson(json)
  return isRecord(value) ? value : undefined
}

function wordsOf({ content, reasoning = '', replay }: AssistantMessage): ChatModelResponse['response'] {
  const spacing = spacingIn(replay)
  const text = spaced(content, spacing?.text)
  const words = text ? [text] : []
  if (!spacing?.thought) return words
  return [{ type: 'segment', segmentType: 'thought', text: spaced(reasoning, spacing.thought), ended: true }, ...words]
}

function taggedCall({ jsonDumps, LlamaText, SpecialTokensText }: Library, name: string, params: object): LlamaText {
  const tags = Object.entries(params).map(
    ([key, value]) => `<parameter=${key}>\n${typeof value === 'string' ? value : jsonDumps(value)}\n</parameter>\n`,
  )
  const body = `\n<function=${name}>\n${tags.join('')}</function>\n`
  return LlamaText(new SpecialTokensText('<tool_call>'), body, new SpecialTokensText('</tool_call>'))
}
