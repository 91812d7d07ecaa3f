import { parseJson } from '../../../shared/json.ts'
import type { ToolSpec } from '../../base/tool.ts'
import { allTools } from '../late-tools.ts'
import type { ModelReply, ModelRequest, ToolCall } from '../service.ts'
import { realToolNames } from '../tool-names.ts'
import { CallFinder } from './call-finder.ts'
import { nameIn, parseCalls, type WrittenCall } from './call-syntax.ts'

const PROBLEMS = {
  unreadable: 'The call could not be read: its tags or its JSON are not whole, or not in the form that you were shown.',
  unclear:
    'It was not clear whether the call in your text was meant to be made. A call must end the reply; an example belongs in a code block, after some words.',
  copied:
    'The call in your text is copied from an earlier message. To quote it, put it in a code block, after some words.',
}
/** A tag that is followed by a call or by the start of one, and not by more of a sentence. */
const TAG_IN_USE = /^(<function=[^>]*>?|<\w+ name=[^>]*>?|[<[][^>\]]*[>\]](\s*\w[\w.:-]*)?)\s*([<([{]|```|$)/
/** Unlike a tool's definition, a call has its arguments right after its name. */
const JSON_CALL = /"(?:name|tool|function)"\s*:\s*"([^"]+)"\s*,\s*"(?:arguments|parameters|args|input)"/

/** What a reply's text comes to, once calls are taken out of it. */
export interface TextCalls extends Pick<ModelReply, 'lostCall' | 'malformedCall'> {
  content: string
  calls: ToolCall[]
}

/**
 * Finds calls that a model wrote as text. They are run only if they are plainly its own: whole, not quoted, not copied
 * from what it was given, and the last thing in the reply.
 */
export function findTextCalls(content: string, request: ModelRequest, isCut: boolean): TextCalls {
  const tools = allTools(request)
  const asText = { content, calls: [] }
  const opening = tools.length > 0 && findOpening(content, tools)
  if (!opening) return asText

  const { before, held, isTagged } = opening
  const { calls, end } = parseCalls(held)
  const name = calls[0]?.name ?? nameIn(held)
  const malformed = (problem: string): TextCalls => ({ ...asText, malformedCall: { name, problem } })
  if (isCut) return { content: before.trimEnd(), calls: [], lostCall: { name } }
  if (!calls.length) return malformed(PROBLEMS.unreadable)
  if (end < held.length) return malformed(/[<[{]/.test(held.charAt(end)) ? PROBLEMS.unreadable : PROBLEMS.unclear)
  if (!isTagged && (before.trim() || held.startsWith('`'))) return malformed(PROBLEMS.unclear)
  if (isCopied(held, request)) return malformed(PROBLEMS.copied)
  return { content: before.trimEnd(), calls: calls.map((call) => toolCallOf(call, tools)) }
}

/** The first opening that is more than a mention of a tag, or than data that happens to have a name. */
function findOpening(
  content: string,
  tools: ToolSpec[],
): { before: string; held: string; isTagged: boolean } | undefined {
  const names = new Set([...realToolNames(tools).keys(), ...tools.flatMap(skillsOfferedBy)])
  const finder = new CallFinder()
  for (finder.write(content); finder.hasFound; finder.skip()) {
    const { before, held } = finder
    const isTagged = /^(<|\[t)/i.test(held)
    const head = held.slice(0, 200)
    const isCall = isTagged ? TAG_IN_USE.test(head) : names.has(JSON_CALL.exec(head)?.[1] ?? '')
    if (isCall) return { before, held, isTagged }
  }
  return undefined
}

/** Small models call a skill by its name, as if it were a tool. */
function skillsOfferedBy({ parameters }: ToolSpec): string[] {
  return (parameters.properties as { skill_name?: { enum?: string[] } } | undefined)?.skill_name?.enum ?? []
}

/** A file or a page may hold a call, and repeating it to the user is no decision to make it. */
function isCopied(written: string, { messages }: ModelRequest): boolean {
  const text = written.trim()
  return messages.some(({ role, content }) => role !== 'assistant' && content.includes(text))
}

function toolCallOf({ name, args, isFromTags }: WrittenCall, tools: ToolSpec[]): ToolCall {
  const realName = realToolNames(tools).get(name)
  const properties = tools.find((tool) => tool.name === realName)?.parameters.properties as
    | Record<string, unknown>
    | undefined
  const typed = Object.entries(args).map(([key, value]) => [
    key,
    isFromTags ? typedAs(properties?.[key], value as string) : value,
  ])
  return { id: '', name, arguments: JSON.stringify(Object.fromEntries(typed)) }
}

/** Tags have no types, so `42` is a number only where the schema takes no string. */
function typedAs(schema: unknown, text: string): unknown {
  const { type, anyOf, oneOf } = (schema ?? {}) as {
    type?: unknown
    anyOf?: { type?: unknown }[]
    oneOf?: { type?: unknown }[]
  }
  const types = [type, ...(anyOf ?? oneOf ?? []).map((each) => each.type)].flat().filter(Boolean)
  // Chat templates are written in Jinja, so models have learnt Python's words too.
  const value = parseJson(
    text.replace(/^(None|True|False)$/, (word) => (word === 'None' ? 'null' : word.toLowerCase())),
  )
  // A tool that the request does not declare has no types here. Its own check refuses a null that it cannot take.
  if (value === null && (!types.length || types.includes('null'))) return null
  if (!types.length || types.includes('string')) return text
  return value === undefined ? text : value
}
