import { messageOf } from '../../../shared/errors.ts'
import type { ToolCall } from '../../models/service.ts'
import type { NewMessage, StoredToolMessage } from '../../storage/stored-message.ts'
import { badArguments, Refusal } from '../../base/define-tool.ts'
import type { ToolResult } from '../../base/tool.ts'
import { toolsOf } from '../context/active-skills.ts'
import { clipPoint } from '../context/clip.ts'
import type { Conversation } from '../context/conversation.ts'
import type { Frame } from '../context/frame.ts'
import type { Step } from './ask-model.ts'
import type { TurnHost } from './host.ts'
import { RECALL, recall } from './recall.ts'

/** The most of one result that the model gets at once. */
const RESULT = { share: 0.2, maxTokens: 16_000 }

type Answer = ToolResult & Pick<NewMessage, 'skillState'> & Pick<StoredToolMessage, 'instructionsOf' | 'declined'>

export function failedCall(call: ToolCall, content: string): NewMessage {
  return { role: 'tool', toolCallId: call.id, toolName: call.name, isError: true, content }
}

/** The arguments of a call. No arguments at all count as an empty object. */
export function argumentsOf(call: ToolCall): Record<string, unknown> {
  let args: unknown
  try {
    args = JSON.parse(call.arguments.trim() || '{}')
  } catch (error) {
    throw badArguments(call.name, `they are not valid JSON (${messageOf(error)})`)
  }
  if (typeof args === 'object' && args && !Array.isArray(args)) return args as Record<string, unknown>
  throw badArguments(call.name, 'they must be a JSON object')
}

/** Runs a call and adds its result, or its error, to the transcript. False if the host ends the turn instead. */
export async function answerCall(
  conversation: Conversation,
  host: TurnHost,
  step: Step,
  call: ToolCall,
): Promise<boolean> {
  const { deps, store, chatId, transcript } = conversation
  const { window, calibration } = step.frame
  const tokens = Math.floor(Math.min(RESULT.maxTokens, (window * RESULT.share) / calibration.ratio))
  const answer = await dispatch(conversation, host, step, call, tokens).catch(
    (error): Answer => ({ text: messageOf(error), isError: true, ...(error instanceof Refusal && { declined: true }) }),
  )
  if (!answer) return false

  const { text, isError = false, images, ...rest } = answer
  const content = deps.secrets.redact(text).toWellFormed() || '(no output)'
  const attachments = images?.map((image) =>
    store.attachments.add(chatId, { name: call.name, size: Buffer.byteLength(image.base64, 'base64') }, { image }),
  )
  const clipAt = answer.instructionsOf ? undefined : clipPoint(content, tokens)
  transcript.append({
    role: 'tool',
    toolCallId: call.id,
    toolName: call.name,
    content,
    isError,
    attachments,
    clipAt,
    ...rest,
  })
  return true
}

async function dispatch(
  conversation: Conversation,
  host: TurnHost,
  { frame, offered }: Step,
  call: ToolCall,
  tokens: number,
): Promise<Answer | undefined> {
  const { selector, finder } = frame.catalog
  if (call.name === selector.name) return selectSkill(conversation, frame, call)
  if (call.name === RECALL.name) return { text: await recall(conversation, frame, argumentsOf(call), tokens) }
  const tool = [finder, ...toolsOf(frame.skills)].find((candidate) => candidate?.name === call.name)
  if (tool) return host.runTool(tool, argumentsOf(call), frame)

  const provider = await frame.skillSet.providerOf(call.name)
  if (!provider) {
    throw new Error(`There is no tool named ${call.name}. Use one of: ${offered.join(', ')}. Skills add more tools.`)
  }
  if (frame.skills.some(({ name }) => name === provider)) {
    throw new Error(
      `The skill ${provider} is active, but its tool ${call.name} is not available: its instructions say why. Tell the user.`,
    )
  }
  const isJustSelected = conversation.transcript.activeSkills.some(({ name }) => name === provider)
  const remedy = isJustSelected
    ? 'It is now: call it again.'
    : `Call select_skill with ${JSON.stringify({ skill_name: provider })} first.`
  throw new Error(`The tool ${call.name} was not loaded, so nothing ran. ${remedy}`)
}

async function selectSkill(
  { transcript, withoutServers }: Conversation,
  frame: Frame,
  call: ToolCall,
): Promise<Answer> {
  const { skill_name: wanted } = argumentsOf(call)
  if (typeof wanted !== 'string' || !wanted.trim()) throw badArguments(call.name, 'skill_name must name a skill')
  const isActive = (name: string) => [...frame.skills, ...transcript.activeSkills].some((skill) => skill.name === name)
  const skill = isActive(wanted) ? undefined : await frame.skillSet.load(wanted.trim(), { by: 'model', withoutServers })
  const name = skill?.name ?? wanted
  const card = { kind: 'skill', name } as const
  if (!skill || isActive(name)) {
    return { text: `The skill ${name} is already active: you have its instructions and its tools. Go on.`, card }
  }
  return { text: skill.text, card, instructionsOf: name, skillState: transcript.skillsWith({ name, by: 'model' }) }
}
