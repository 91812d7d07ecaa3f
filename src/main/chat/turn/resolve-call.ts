import type { Call } from '../../../shared/contract/messages.ts'
import { messageOf, tryOr } from '../../../shared/errors.ts'
import { isRecord } from '../../../shared/json.ts'
import { badArguments } from '../../base/define-tool.ts'
import type { Tool } from '../../base/tool.ts'
import type { ToolCall } from '../../models/service.ts'
import type { StoredReply } from '../../storage/stored-message.ts'
import { nearMatches } from '../../text/near-name.ts'
import { toolsOf } from '../context/active-skills.ts'
import type { Conversation } from '../context/conversation.ts'
import type { Frame } from '../context/frame.ts'
import { DISPATCHER, undispatched } from '../prefix/dispatcher.ts'
import { RECALL } from './recall.ts'

type Known = Omit<Tool, 'run'>

/** The arguments of a call. No arguments at all count as an empty object. */
export function argumentsOf(call: ToolCall): Record<string, unknown> {
  let args: unknown
  try {
    args = JSON.parse(call.arguments.trim() || '{}')
    // Some models encode the whole object twice.
    if (typeof args === 'string') args = JSON.parse(args)
  } catch (error) {
    throw badArguments(call.name, `they are not valid JSON (${messageOf(error)})`)
  }
  if (isRecord(args)) return args
  throw badArguments(call.name, 'they must be a JSON object')
}

/** A reply's calls as they are run and shown, and those that the model wrote as calls of the dispatcher. */
export async function resolveCalls(
  conversation: Conversation,
  frame: Frame,
  written: ToolCall[],
): Promise<Pick<StoredReply, 'toolCalls' | 'dispatched'>> {
  const inner = written.map(innerCall)
  const dispatched = written.filter((_, at) => inner[at])
  return {
    toolCalls: await Promise.all(written.map((call, at) => resolveCall(conversation, frame, inner[at] ?? call))),
    dispatched: dispatched.length > 0 ? dispatched : undefined,
  }
}

function innerCall(call: ToolCall): ToolCall | undefined {
  if (nearMatches(call.name, [DISPATCHER.name], (name) => [name]).length === 0) return undefined
  // A faulty one stays a call of the dispatcher, whose result says what is wrong with it.
  return tryOr(() => undispatched(call.id, argumentsOf(call)), undefined)
}

/** The call that the model meant, under its tool's real name. One that is unclear stays as it is, and gets an error. */
async function resolveCall({ deps }: Conversation, frame: Frame, call: ToolCall): Promise<Call> {
  const { selector, finder } = frame.catalog
  const known: Known[] = [
    { ...selector, aliases: ['Skill'] },
    ...(finder ? [finder] : []),
    RECALL,
    DISPATCHER,
    ...toolsOf(frame.skills),
  ]
  const name = await realName(frame, known, call.name)
  const tool = known.find((other) => other.name === name) ?? (await deps.skills.appTools()).get(name)
  // Small models call a skill as if it were a tool. Its arguments are a guess, since they have not seen its tools.
  if (!tool && frame.skillSet.offers(name) && (await frame.skillSet.sourcesOf(name)).length === 0) {
    return { ...call, name: selector.name, arguments: JSON.stringify({ skill_name: name }), mainArgument: 'skill_name' }
  }
  const [mainArgument] = Object.keys(tool?.parameters.properties ?? {})
  return { ...call, name, mainArgument }
}

async function realName({ skillSet }: Frame, known: Known[], written: string): Promise<string> {
  if (known.some(({ name }) => name === written)) return written
  const unselected = (await skillSet.sourcesOf(written)).map(({ tool }) => tool)
  if (unselected.includes(written)) return written
  const active = nearMatches(written, known, ({ name, aliases = [] }) => [name, ...aliases]).map(({ name }) => name)
  const [name = written, ...others] = new Set(active.length > 0 ? active : unselected)
  return others.length === 0 ? name : written
}
