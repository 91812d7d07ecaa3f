import pLimit from 'p-limit'
import { messageOf } from '../../../shared/errors.ts'
import { coerceArguments } from '../../base/coerce-arguments.ts'
import { badArguments, Refusal } from '../../base/define-tool.ts'
import type { Tool, ToolResult, ToolSpec } from '../../base/tool.ts'
import type { ToolCall } from '../../models/service.ts'
import { insteadOfCalling } from '../../skills/prompt/foreign-tools.ts'
import type { NewMessage, SkillRecord, StoredToolMessage } from '../../storage/stored-message.ts'
import { type ActiveSkill, toolsOf } from '../context/active-skills.ts'
import { clipPoint } from '../context/clip.ts'
import type { Conversation } from '../context/conversation.ts'
import type { Frame } from '../context/frame.ts'
import { DISPATCHER } from '../prefix/dispatcher.ts'
import { whyBarred, whyCallBarred } from '../subagents/limits.ts'
import type { Step } from './ask-model.ts'
import { firstBatch } from './batches.ts'
import type { TurnHost } from './host.ts'
import { RECALL, recall } from './recall.ts'
import type { Repeats } from './repeats.ts'
import { argumentsOf } from './resolve-call.ts'
import { addSubfolderInstructions } from './subfolder-instructions.ts'
import { unattendedContext } from './tool-context.ts'

/** The most of one result that the model gets at once. */
const RESULT = { share: 0.2, maxTokens: 16_000 }

type Answer = ToolResult & { selects?: SkillRecord } & Pick<StoredToolMessage, 'instructionsOf' | 'declined'>

export const STOPPED: Answer = {
  text: 'This call did not run: the user stopped the turn.',
  isError: true,
  stopped: true,
}

export function failedCall(call: ToolCall, content: string): Extract<NewMessage, { role: 'tool' }> {
  return { role: 'tool', toolCallId: call.id, toolName: call.name, isError: true, content }
}

/** The arguments of a call, in the types that its tool asks for. */
export function argumentsFor(tool: ToolSpec, call: ToolCall): Record<string, unknown> {
  return coerceArguments(argumentsOf(call), tool.parameters) as Record<string, unknown>
}

/** Runs a reply's calls and adds their results, or errors, in order. Gives the call at which the host ended the turn. */
export async function answerCalls(
  conversation: Conversation,
  host: TurnHost,
  step: Step,
  repeats: Repeats,
): Promise<ToolCall | undefined> {
  const { deps, transcript, signal } = conversation
  const { window, calibration } = step.frame
  const tokens = Math.floor(Math.min(RESULT.maxTokens, (window * RESULT.share) / calibration.ratio))
  const answer = async (call: ToolCall): Promise<Answer | undefined> =>
    signal.aborted ? STOPPED : dispatch(conversation, host, step, call, tokens).catch(errorAnswer)
  const appTools = await deps.skills.appTools()
  const waiting = [...step.reply.toolCalls]
  const paths: string[] = []

  for (let first = waiting.shift(); first; first = waiting.shift()) {
    const mayBatch = host.runsCallsTogether && waiting.length > 0 && !signal.aborted
    // A skill that does not load gives its error to the call that needs it.
    const frame = mayBatch && (await withNewlySelected(conversation, step.frame).catch(() => undefined))
    const toolNamed = (name: string) =>
      frame ? (toolsOf(frame.skills).find((tool) => tool.name === name) ?? appTools.get(name)) : undefined
    const { calls, width } = firstBatch(first, waiting, toolNamed)
    const alongside = waiting.splice(0, calls.length - 1)
    if (!signal.aborted) host.onCall?.(first, alongside)
    const limit = pLimit(width)
    for (const { call, answering } of calls.map((call) => ({ call, answering: limit(answer, call) }))) {
      const answered = await answering
      if (!answered) return call
      if (answered.path) paths.push(answered.path)
      if (answered === STOPPED) transcript.append({ ...failedCall(call, STOPPED.text), stopped: true })
      else addResult(conversation, call, answered, { tokens, repeats })
    }
  }
  await addSubfolderInstructions(conversation, paths, window)
  return undefined
}

function addResult(
  { deps, store, chatId, parentId, transcript }: Conversation,
  call: ToolCall,
  answer: Answer,
  { tokens, repeats }: { tokens: number; repeats: Repeats },
): void {
  const { text, isError = false, images, isPoll, selects, ...rest } = answer
  // Of several calls that select one skill together, the first carries its instructions.
  const isNew = selects && !transcript.activeSkills.some(({ name }) => name === selects.name)
  const result = deps.secrets.redactFor(parentId ?? chatId, text).toWellFormed() || '(no output)'
  const warning = !isPoll && repeats.count(call, [result, ...(images ?? []).map(({ base64 }) => base64)].join())
  const content = warning ? `${result}\n\n${warning}` : result
  const attachments = images?.map((image) => store.attachments.addImage(chatId, call.name, image))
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
    ...(isNew && { skillState: transcript.skillsWith(selects) }),
    ...(answer.card?.kind === 'todos' && { kind: 'todos' }),
  })
}

function errorAnswer(error: unknown): Answer {
  return { text: messageOf(error), isError: true, ...(error instanceof Refusal && { declined: true }) }
}

async function dispatch(
  conversation: Conversation,
  host: TurnHost,
  { frame: asked, offered }: Step,
  call: ToolCall,
  tokens: number,
): Promise<Answer | undefined> {
  const { selector, finder } = asked.catalog
  if (call.name === selector.name) return selectSkill(conversation, asked, call)
  if (call.name === RECALL.name) return recall(conversation, asked, argumentsFor(RECALL, call), tokens)
  if (call.name === DISPATCHER.name) {
    throw badArguments(call.name, 'they must be a JSON object with the tool in name and its own arguments in arguments')
  }
  const barred = call.name !== finder?.name && whyBarred(conversation.role, call.name)
  if (barred) throw new Error(barred)
  async function run(tool: Tool, frame: Frame): Promise<ToolResult | undefined> {
    const args = argumentsFor(tool, call)
    const { role } = conversation
    const callBarred = role && (await whyCallBarred(role, tool, args, unattendedContext(conversation, frame)))
    if (callBarred) throw new Error(callBarred)
    return host.runTool(tool, args, frame, call)
  }
  const frame = await withNewlySelected(conversation, asked)
  const tool = [finder, ...toolsOf(frame.skills), ...frame.skills.flatMap(({ unlisted = [] }) => unlisted)].find(
    (candidate) => candidate?.name === call.name,
  )
  if (tool) return run(tool, frame)

  // The skill's instructions reach the model with this result, which becomes their carrier.
  const skill = await skillWithTool(conversation, frame, call.name, offered)
  host.onSelect?.(skill.name)
  const answer = await run(skill.tool, { ...frame, skills: [...frame.skills, skill] }).catch(errorAnswer)
  return answer && { ...answer, selects: skill.record }
}

async function loadForModel(
  { withoutServers, signal }: Conversation,
  { skillSet }: Frame,
  name: string,
): Promise<ActiveSkill> {
  const skill = await skillSet.load(name, { by: 'model', withoutServers, signal })
  return { ...skill, record: { name: skill.name, by: 'model' }, sent: skill.text }
}

/** The frame with the skills that earlier calls of the same reply selected. */
async function withNewlySelected(conversation: Conversation, frame: Frame): Promise<Frame> {
  const skills = [...frame.skills]
  for (const record of conversation.transcript.activeSkills) {
    if (skills.some((skill) => skill.record.name === record.name)) continue
    skills.push({ ...(await loadForModel(conversation, frame, record.name)), record })
  }
  return { ...frame, skills }
}

/** Loads the one skill that has this tool, or else tells the model what to do. */
async function skillWithTool(
  conversation: Conversation,
  frame: Frame,
  toolName: string,
  offered: string[],
): Promise<ActiveSkill & { tool: Tool }> {
  const [source, ...others] = await frame.skillSet.sourcesOf(toolName)
  if (!source) {
    const advice = insteadOfCalling(toolName) ?? `Use one of: ${offered.join(', ')}. Skills add more tools.`
    throw new Error(`There is no tool named ${toolName}. ${advice}`)
  }
  if (others.length > 0) {
    const choices = [source, ...others].map(({ skill, tool }) => `${skill} has ${tool}`).join(', ')
    throw new Error(`Nothing ran, since several skills have such a tool: ${choices}. Call select_skill with one.`)
  }
  const skill = await loadForModel(conversation, frame, source.skill)
  const tool = [...skill.tools, ...(skill.unlisted ?? [])].find(({ name }) => name === toolName)
  if (tool) return { ...skill, tool }
  const remedy = frame.skills.some(({ name }) => name === skill.name)
    ? 'See its instructions for the tools that it has, or for why they are missing. Tell the user if you need this one.'
    : `Call select_skill with ${JSON.stringify({ skill_name: skill.name })} to see what it has.`
  throw new Error(`The tool ${toolName} is not available from the skill ${skill.name}. ${remedy}`)
}

async function selectSkill(conversation: Conversation, frame: Frame, call: ToolCall): Promise<Answer> {
  const { transcript } = conversation
  const args = argumentsFor(frame.catalog.selector, call)
  // Claude Code's Skill tool calls it `skill`.
  const wanted = args.skill_name ?? args.skill
  if (typeof wanted !== 'string' || !wanted.trim()) throw badArguments(call.name, 'skill_name must name a skill')
  const isActive = (name: string) => [...frame.skills, ...transcript.activeSkills].some((skill) => skill.name === name)
  const skill = isActive(wanted) ? undefined : await loadForModel(conversation, frame, wanted.trim())
  const name = skill?.name ?? wanted
  const card = { kind: 'skill', name } as const
  if (!skill || isActive(name)) {
    // A small model selects again and again unless it is told which calls come next.
    const tools = (skill ?? frame.skills.find((active) => active.name === name))?.tools.map((tool) => tool.name) ?? []
    const next = tools.length > 0 ? `Go on with its tools: ${tools.join(', ')}.` : 'Go on as its instructions say.'
    return { text: `The skill ${name} is already active. ${next}`, card }
  }
  return { text: skill.text, card, instructionsOf: name, selects: skill.record }
}
