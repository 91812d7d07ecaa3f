import type { ContextState } from '../../../shared/contract/chats.ts'
import { refusedToolsIn } from '../../models/refusals/record.ts'
import { modelKey, type ModelMessage, type ModelRequest } from '../../models/service.ts'
import type { StoredMessage } from '../../storage/stored-message.ts'
import type { Addition } from '../../storage/stored-prefix.ts'
import { estimateTokens } from '../../text/tokens.ts'
import { DISPATCHER } from '../prefix/dispatcher.ts'
import { type PrefixPlan, planPrefix } from '../prefix/plan.ts'
import { carriedBy, toldBy } from '../prefix/prefix.ts'
import { tokensOfTools } from './active-skills.ts'
import { withInstructions } from './carriers.ts'
import type { Conversation } from './conversation.ts'
import { type Entry, entryFor, plainEntryOf, tokensOf } from './entries.ts'
import type { Frame } from './frame.ts'
import { compactionLimit } from './limit.ts'

export interface Composed {
  /** Its last messages are the transcript's `recent` ones, one for one. */
  request: ModelRequest
  plan: PrefixPlan
  /** In estimated tokens. A skill's text counts under `skills`, wherever in the request it is. */
  parts: ContextState['parts']
  tokens: number
  /** The stretches of the user's messages that there is no room for. */
  cuts: { message: StoredMessage; from: number; to: number }[]
}

export interface Shortage {
  /** The most tokens that each text of a message may take. */
  cap?(message: StoredMessage): number
}

const LEFT_OUT =
  '[From the app] The oldest messages are left out of this request for lack of room. Search them with recall.'

/** The request that the context makes as it stands. With a `shortage` of room, its prefix is rewritten to the least. */
export function compose(conversation: Conversation, frame: Frame, shortage?: Shortage): Composed {
  const plan = planPrefix(conversation, frame, shortage !== undefined)
  const { head } = plan
  const carried = carriedBy(plan)
  const additions = Map.groupBy(plan.additions, ({ after }) => after)
  const droppedImages = new Set(head.droppedImages)
  const cuts: Composed['cuts'] = []
  const entry = (stored: StoredMessage): Entry => {
    const plain = plainEntryOf(conversation, stored, { cap: shortage?.cap?.(stored), droppedImages })
    if (plain.gap) cuts.push({ message: stored, ...plain.gap })
    const instructions = carried.get(stored.id)
    let { message } = plain
    if (instructions !== undefined) {
      message = { ...message, content: withInstructions(stored, message.content, instructions) }
    }
    for (const { addition } of additions.get(stored) ?? []) message = withAddition(message, addition)
    return message === plain.message ? plain : { ...plain, message }
  }
  const entries = [...olderEntries(conversation, entry), ...conversation.transcript.recent.map(entry)]
  const inSystem = head.skillsInSystem.map(({ name, heading }) => heading + head.told.skills[name])

  const added = plan.additions.map(({ addition }) => addition)
  const { selector, finder } = frame.catalog
  const isCatalog = ({ name }: { name: string }) => name === selector.name || name === finder?.name
  const tools = [...head.tools.filter((tool) => !isCatalog(tool)), ...added.flatMap(({ addsTools = [] }) => addsTools)]
  const tokensOfTexts = (texts: string[]) => texts.reduce((sum, text) => sum + estimateTokens(text), 0)
  const parts = {
    system: estimateTokens(head.system),
    catalog: tokensOfTools(head.tools.filter(isCatalog)),
    skills: tokensOfTexts([...inSystem, ...carried.values()]),
    tools: tools.length > 0 ? tokensOfTools(tools) : 0,
    messages: tokensOf(entries) + tokensOfTexts(added.map(({ text }) => text)),
  }
  return {
    request: {
      system: [head.system, ...inSystem].join('\n\n'),
      principles: frame.agent.principles,
      messages: entries.map(({ message }) => message),
      tools: head.tools,
      chatKey: conversation.chatId,
      ...(conversation.role && { isSubagent: true }),
      effort: frame.effort,
    },
    plan,
    parts,
    cuts,
    tokens: Object.values(parts).reduce((sum, part) => sum + part),
  }
}

/** An addition ends the message that was last when it came. A message of its own would break some chat templates. */
function withAddition(message: ModelMessage, { text, addsTools }: Addition): ModelMessage {
  // A reply is last only in a request that is measured and never sent.
  if (message.role === 'assistant') return message
  return {
    ...message,
    content: text ? `${message.content}\n\n[From the app] ${text}` : message.content,
    ...(addsTools && { addsTools: [...(message.addsTools ?? []), ...addsTools] }),
  }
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

/** The real tools that the model can call, however each was offered. */
export function toolNamesOf({ plan }: Composed): string[] {
  const names = new Set([...plan.head.tools.map(({ name }) => name), ...Object.keys(toldBy(plan).tools)])
  names.delete(DISPATCHER.name)
  return [...names]
}

/** The numbers for the context meter, in the model's own tokens as far as they are known. */
export function stateOf(conversation: Conversation, frame: Frame, composed: Composed): ContextState {
  const { ratio } = frame.calibration
  const refused = refusedToolsIn(composed.request, modelKey(frame.model.ref))
  const real = Object.entries(composed.parts).map(([part, tokens]) => [part, Math.round(tokens * ratio)] as const)
  const missed = conversation.transcript.recent.findLast((message) => message.role === 'assistant' && message.cacheMiss)
  return {
    skills: frame.skills.map(({ name }) => name),
    tools: toolNamesOf(composed).filter((name) => !refused.includes(name)),
    window: frame.window,
    limit: compactionLimit(conversation, frame, composed),
    used: real.reduce((sum, [, tokens]) => sum + tokens, 0),
    parts: Object.fromEntries(real) as ContextState['parts'],
    lastMiss: missed?.role === 'assistant' ? missed.cacheMiss : undefined,
  }
}
