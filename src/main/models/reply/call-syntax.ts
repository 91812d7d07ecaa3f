import { isRecord, parseJson } from '../../../shared/json.ts'

export interface WrittenCall {
  name: string
  /** From JSON as it was; from tags, every value is a string. */
  args: Record<string, unknown>
  isFromTags?: boolean
}

/** Calls read from the start of a text, and the index at which they end. */
export interface Parsed {
  calls: WrittenCall[]
  end: number
}

const NAME = String.raw`([^\s<>"'{}[\]()]+)`
/** What stands around and between calls, and means nothing more. */
const WRAPPER =
  /[\s,;]+|<\/?(?:minimax:|｜DSML｜)?(?:tool_?calls?|function(?:_calls?)?|invoke)>|\[TOOL_CALLS\]|<\|(?:python_tag|tool_calls?(?:_section)?(?:_begin|_end)?)\|>|<｜tool▁calls?▁(?:begin|end)｜>|```(?:json)?/iy

/** A name, then JSON arguments: Llama's, Mistral's, Kimi's and DeepSeek's ways. */
const NAMES_BEFORE_JSON = [
  String.raw`<function=${NAME}>`,
  String.raw`${NAME}\[ARGS\]`,
  String.raw`functions\.${NAME}:\d+\s*<\|tool_call_argument_begin\|>`,
  `function<｜tool▁sep｜>${NAME}\\s+\`\`\`json`,
  `${NAME}<｜tool▁sep｜>`,
].map((source) => new RegExp(String.raw`${source}\s*(?=\{)`, 'y'))

/** A name, then a tag for each argument: Qwen's way, `<invoke>` and its kin, and GLM's. */
const TAGGED = [
  { name: `<function=${NAME}>`, key: `<parameter=${NAME}>`, close: '</parameter>', end: '</(?:function|tool_call)>' },
  {
    name: `<(?:｜DSML｜)?(?:invoke|function) name="${NAME}">`,
    key: `<(?:｜DSML｜)?param(?:eter)? name="${NAME}"[^<>]*>`,
    close: '</(?:｜DSML｜)?param(?:eter)?>',
    end: '</(?:｜DSML｜)?(?:invoke|function)>',
  },
  {
    name: String.raw`(?<=<tool_call>\s?)${NAME}`,
    key: String.raw`<arg_key>${NAME}</arg_key>\s*<arg_value>`,
    close: '</arg_value>',
    end: '</tool_call>',
  },
].map(({ name, key, close, end }) => ({
  name: new RegExp(name, 'y'),
  // A value may hold its own closing tag, so it ends only where another argument or the call's end follows.
  argument: new RegExp(String.raw`\s*${key}(?:\r?\n)?([^]*?)(?:\r?\n)?${close}(?=\s*(?:${key}|${end}))`, 'y'),
  anyKey: new RegExp(key),
  end: new RegExp(String.raw`\s*${end}`, 'y'),
}))

/** Reads calls, in any of the ways that open models write them, for as long as the text holds nothing else. */
export function parseCalls(text: string): Parsed {
  const parsed: Parsed = { calls: [], end: 0 }
  while (parsed.end < text.length) {
    const next = jsonCalls(text, parsed.end) ?? namedCall(text, parsed.end) ?? taggedCall(text, parsed.end)
    const end = next?.end ?? matchAt(WRAPPER, text, parsed.end)?.end
    if (end === undefined) break
    parsed.calls.push(...(next?.calls ?? []))
    parsed.end = end
  }
  return parsed
}

/** The tool's name in a call that cannot be read whole, if it has one. */
export function nameIn(text: string): string | undefined {
  const names =
    /"name"\s*:\s*"([^"]+)"|<function=([^\s<>]+)>| name="([^"]+)">|(?:functions\.|call:|\|>\[|\[TOOL_CALLS\]|▁begin｜>(?:function<｜tool▁sep｜>)?|<tool_call>\s?)([\w.-]+)\s*[<([{:`]/
  return names.exec(text.slice(0, 500))?.slice(1).find(Boolean)
}

/** Hermes's `{"name", "arguments"}`, alone, in an array or wrapped as in OpenAI's API. */
function jsonCalls(text: string, at: number): Parsed | undefined {
  const json = jsonAt(text, at)
  if (!json) return undefined
  const calls = [isRecord(json.value) ? (json.value.tool_calls ?? json.value) : json.value].flat().map(callFrom)
  return calls.length && calls.every((call) => call !== undefined) ? { calls, end: json.end } : undefined
}

function callFrom(value: unknown): WrittenCall | undefined {
  if (!isRecord(value)) return undefined
  if (isRecord(value.function)) return callFrom(value.function)
  const { name = value.tool ?? value.function, id: _id, type: _type, tool: _tool, function: _function, ...rest } = value
  // Any other key would be an argument that is silently lost.
  const [key = 'arguments', ...others] = Object.keys(rest)
  if (typeof name !== 'string' || others.length || !/^(arguments|parameters|args|input)$/.test(key)) return undefined
  const given = rest[key] ?? {}
  const args = typeof given === 'string' ? jsonAt(given.trim(), 0)?.value : given
  return isRecord(args) ? { name, args } : undefined
}

function namedCall(text: string, at: number): Parsed | undefined {
  for (const pattern of NAMES_BEFORE_JSON) {
    const name = matchAt(pattern, text, at)
    const json = name && jsonAt(text, name.end)
    if (json && isRecord(json.value))
      return { calls: [{ name: name.groups[0] ?? '', args: json.value }], end: json.end }
  }
  return undefined
}

function taggedCall(text: string, at: number): Parsed | undefined {
  for (const syntax of TAGGED) {
    const name = matchAt(syntax.name, text, at)
    if (!name) continue
    const args: [string, string][] = []
    let next = name.end
    for (let found; (found = matchAt(syntax.argument, text, next)); next = found.end) {
      const [key = '', value = ''] = found.groups
      // An argument that was never closed has swallowed the next.
      if (syntax.anyKey.test(value) && !value.includes('</')) return undefined
      args.push([key, value])
    }
    const end = matchAt(syntax.end, text, next)?.end
    if (end) return { calls: [{ name: name.groups[0] ?? '', args: Object.fromEntries(args), isFromTags: true }], end }
  }
  return undefined
}

/** The JSON object or array that starts at an index. */
function jsonAt(text: string, at: number): { value: unknown; end: number } | undefined {
  if (text[at] !== '{' && text[at] !== '[') return undefined
  let depth = 0
  let isInString = false
  for (let index = at; index < text.length; index++) {
    const char = text[index]
    if (char === '\\') index++
    else if (char === '"') isInString = !isInString
    else if (isInString) continue
    else if (char === '{' || char === '[') depth++
    else if ((char === '}' || char === ']') && --depth === 0) {
      const value = parseJson(text.slice(at, index + 1))
      return value === undefined ? undefined : { value, end: index + 1 }
    }
  }
  return undefined
}

function matchAt(pattern: RegExp, text: string, at: number): { groups: string[]; end: number } | undefined {
  pattern.lastIndex = at
  const match = pattern.exec(text)
  return match ? { groups: match.slice(1), end: pattern.lastIndex } : undefined
}
