import { isRecord } from '../../../shared/json.ts'
import type { ToolSpec } from '../../base/tool.ts'
import type { ToolCall } from '../../models/service.ts'
import { specOf } from '../context/active-skills.ts'

/** Calls a late tool where the provider has no way to add one. Declaring the tool would cost the whole cache. */
export const DISPATCHER: ToolSpec = {
  name: 'use_tool',
  description: 'Call a tool that was described in the conversation and is not in this list.',
  parameters: {
    type: 'object',
    // Without `additionalProperties`, a server that enforces schemas can only produce `{}`.
    properties: { name: { type: 'string' }, arguments: { type: 'object', additionalProperties: true } },
    required: ['name', 'arguments'],
  },
}

const NAME_KEYS = ['name', 'tool', 'tool_name']
const ARGUMENTS_KEYS = ['arguments', 'args', 'parameters', 'input']

export function describeLateTools(tools: ToolSpec[]): string {
  const example = `{"name": ${JSON.stringify(tools[0]?.name)}, "arguments": {…}}`
  const specs = tools.map((tool) => JSON.stringify(specOf(tool)))
  return [`You now have these tools. Call each through ${DISPATCHER.name}, as in ${example}.`, ...specs].join('\n')
}

/** The call inside a call of the dispatcher, if it names a tool. Small models often forget to nest the arguments. */
export function undispatched(id: string, args: Record<string, unknown>): ToolCall | undefined {
  const nameKey = NAME_KEYS.find((key) => typeof args[key] === 'string')
  if (!nameKey) return undefined
  const { [nameKey]: name, ...rest } = args
  const [only, ...others] = Object.keys(rest)
  const nested = ARGUMENTS_KEYS.find((key) => isRecord(rest[key]) || (key === only && others.length === 0))
  const inner = nested ? (rest[nested] ?? {}) : rest
  return { id, name: name as string, arguments: typeof inner === 'string' ? inner : JSON.stringify(inner) }
}
