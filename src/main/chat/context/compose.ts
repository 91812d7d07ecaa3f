import type { ContextState } from '../../../shared/contract/chats.ts'
import type { ToolSpec } from '../../base/tool.ts'
import type { ModelRequest } from '../../models/service.ts'
import type { StoredMessage } from '../../storage/stored-message.ts'
import { estimateTokens } from '../../text/tokens.ts'
import { RECALL } from '../turn/recall.ts'
import { specOf, tokensOfTools, toolsOf } from './active-skills.ts'
import { carriersIn, withInstructions } from './carriers.ts'
import type { Conversation } from './conversation.ts'
import { type Entry, entryFor, entryOf, squeezedEntryOf, tokensOf } from './entries.ts'
import type { Frame } from './frame.ts'

export interface Composed {
  request: ModelRequest
  /** In estimated tokens. A skill's text counts under `skills`, wherever in the request it is. */
  parts: ContextState['parts']
  tokens: number
}

/** The most tokens that each text of a message may take. */
export type Cap = (message: StoredMessage) => number

const LEFT_OUT =
  '[From the app] The oldest messages are left out of this request for lack of room. Search them with recall.'

const LOADED_EARLIER = '(Loaded earlier in this chat. It is not a new request: do not repeat work that is done.)\n\n'

/** The request that the context makes as it stands. */
export function compose(conversation: Conversation, frame: Frame, cap?: Cap): Composed {
  const { transcript } = conversation
  const carriers = carriersIn(transcript)
  const carried = new Map(frame.skills.map((skill) => [carriers.get(skill.record.name), skill.sent]))
  const entry = (stored: StoredMessage): Entry => {
    const instructions = carried.get(stored)
    const plain = plainEntry(conversation, stored, cap)
    if (instructions === undefined) return plain
    const content = withInstructions(stored, plain.message.content, instructions)
    return { ...plain, message: { ...plain.message, content } }
  }
  const entries = [...olderEntries(conversation, entry), ...transcript.recent.map(entry)]

  const lead = (transcript.summary ?? transcript.leftOutThrough) ? LOADED_EARLIER : ''
  const inSystem = frame.skills.filter((skill) => !carriers.has(skill.record.name))
  const system = [frame.system.text, ...inSystem.map(({ name, sent }) => `# Active skill: ${name}\n\n${lead}${sent}`)]

  const needsRecall =
    Boolean(transcript.summary ?? transcript.leftOutThrough) ||
    frame.system.isCut ||
    frame.skills.some(({ sent, text }) => sent !== text) ||
    entries.some(({ isClipped }) => isClipped)
  const { selector, finder } = frame.catalog
  const catalog: ToolSpec[] = finder ? [selector, finder] : [selector]
  const reserved = [...catalog, RECALL].map(({ name }) => name)
  const tools = [
    ...toolsOf(frame.skills).filter(({ name }) => !reserved.includes(name)),
    ...(needsRecall ? [RECALL] : []),
  ]

  const parts = {
    system: estimateTokens(frame.system.text),
    catalog: tokensOfTools(catalog),
    skills: frame.skills.reduce((sum, { name, sent }) => sum + estimateTokens(name + sent) + 6, 0),
    tools: tools.length > 0 ? tokensOfTools(tools) : 0,
    messages: tokensOf(entries),
  }
  return {
    request: {
      system: system.join('\n\n'),
      messages: entries.map(({ message }) => message),
      tools: [...catalog, ...tools].map(specOf),
    },
    parts,
    tokens: Object.values(parts).reduce((sum, part) => sum + part),
  }
}

function plainEntry(conversation: Conversation, stored: StoredMessage, cap: Cap | undefined): Entry {
  if (stored.role === 'tool' && stored.instructionsOf) {
    return entryFor({
      role: 'tool',
      toolCallId: stored.toolCallId,
      content: '[These instructions were unloaded later.]',
    })
  }
  return cap ? squeezedEntryOf(conversation, stored, cap(stored)) : entryOf(conversation, stored)
}

function olderEntries({ transcript }: Conversation, entry: (message: StoredMessage) => Entry): Entry[] {
  const { summary, kept, leftOutThrough, answering } = transcript
  const pinned = kept
    .filter((message) => message !== answering)
    .map((stored) => {
      const { message, isClipped } = entry(stored)
      const lead = `[From the app] An earlier message by ${stored.role === 'user' ? 'the user' : 'you'}, word for word. It is not a new request:`
      const images = message.role === 'user' ? message.images : undefined
      return entryFor({ role: 'user', content: `${lead}\n\n${message.content}`, images }, isClipped)
    })
  return [
    ...(summary ? [entry(summary)] : []),
    ...(leftOutThrough ? [entryFor({ role: 'user', content: LEFT_OUT })] : []),
    ...pinned,
    ...(answering ? [entry(answering)] : []),
  ]
}

/** The numbers for the context meter, in the model's own tokens as far as they are known. */
export function stateOf(conversation: Conversation, frame: Frame, { request, parts }: Composed): ContextState {
  const { ratio } = frame.calibration
  const real = Object.entries(parts).map(([part, tokens]) => [part, Math.round(tokens * ratio)] as const)
  return {
    skills: frame.skills.map(({ name }) => name),
    tools: request.tools.map(({ name }) => name),
    window: frame.window,
    limit: Math.floor(frame.window * conversation.deps.settings.get().compactAt),
    used: real.reduce((sum, [, tokens]) => sum + tokens, 0),
    parts: Object.fromEntries(real) as ContextState['parts'],
  }
}
