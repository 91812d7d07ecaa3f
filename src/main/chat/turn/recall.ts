import { z } from 'zod'
import { RECALL_MESSAGES } from '../../../shared/known-tools.ts'
import type { ToolResult, ToolSpec } from '../../base/tool.ts'
import { locate, looseTermsOf } from '../../storage/search-text.ts'
import type { StoredMessage } from '../../storage/stored-message.ts'
import { checked } from '../../text/schema-problems.ts'
import { clipToTokens } from '../../text/tokens.ts'
import { badArguments } from '../../base/define-tool.ts'
import { SKILL_SOURCE } from '../context/active-skills.ts'
import { readOn } from '../context/clip.ts'
import type { Conversation } from '../context/conversation.ts'
import type { Frame } from '../context/frame.ts'
import { IMAGE_SOURCE, imageNote, imagesOf } from '../context/images.ts'
import { localTimeText } from '../context/times.ts'
import { factsMatching } from '../memory/matching-facts.ts'

export const RECALL: ToolSpec = {
  name: RECALL_MESSAGES,
  description:
    'Search the earlier messages of this chat and your memory by keywords, or read a source that was cut short or left out.',
  parameters: {
    type: 'object',
    properties: {
      query: { type: 'string' },
      source: { type: 'string', description: 'Read this instead of searching' },
      offset: { type: 'integer' },
    },
  },
}

const input = z.object({
  query: z.string().nullish(),
  source: z.union([z.string(), z.int().transform(String)]).nullish(),
  offset: z.coerce.number().int().min(0).nullish(),
})

const MESSAGE_HITS = 8
const MEMORY_HITS = 5
const EXCERPT_TOKENS = 250
/** What a page or an excerpt needs for its heading and the line that tells how to read on. */
const FRAMING_TOKENS = 50

interface Passage {
  source: string
  label: string
  text: string
  /** Where in the text the excerpt starts, and where it must end at the latest. */
  from: number
  to?: number
}

/** Runs `recall`. Its answer stays within `tokens`, so that it is not clipped in its turn. */
export async function recall(
  conversation: Conversation,
  frame: Frame,
  args: unknown,
  tokens: number,
): Promise<ToolResult> {
  const { query, source, offset } = checked(input, args, (problems) => badArguments(RECALL.name, problems))
  if (!source && !query?.trim()) throw badArguments(RECALL.name, 'give query, or else source and offset')
  if (source?.startsWith(IMAGE_SOURCE)) return imageAt(conversation, source)
  return { text: await passages(conversation, frame, { query, source, offset }, tokens) }
}

function imageAt({ store, chatId }: Conversation, source: string): ToolResult {
  const message = store.messages.find(chatId, Number.parseInt(source.slice(IMAGE_SOURCE.length)) || 0)?.message
  const found = message && imagesOf(message).find((image) => image.source === source)
  const content = found && store.attachments.read(chatId, found.id)
  if (!content || !('image' in content)) throw noSuchSource(source)
  return { text: `The image ${JSON.stringify(found.name)}.`, images: [content.image] }
}

function noSuchSource(source: string): Error {
  return new Error(`There is no source "${source}". Search with query instead.`)
}

async function passages(
  conversation: Conversation,
  frame: Frame,
  { query, source, offset }: z.output<typeof input>,
  tokens: number,
): Promise<string> {
  const terms = looseTermsOf(query ?? '')

  if (source) {
    const text = await textOf(conversation, frame, source)
    const from = offset ?? startNear(text, terms)
    if (from >= text.length) throw new Error(`${source} has only ${text.length} characters.`)
    return excerpt({ source, label: `Source ${source}`, text, from }, tokens - FRAMING_TOKENS)
  }

  const found = [...(await inMemory(frame, query ?? '', terms)), ...(await inMessages(conversation, terms))]
  if (found.length === 0)
    return 'Nothing matches. Try other keywords, in the language that was used. Other chats were not searched: the past-chats skill does that.'
  const shown = found.slice(0, Math.max(1, Math.floor(tokens / (EXCERPT_TOKENS / 2 + FRAMING_TOKENS))))
  const each = Math.min(EXCERPT_TOKENS, tokens / shown.length - FRAMING_TOKENS)
  return shown.map((passage) => excerpt(passage, each)).join('\n\n')
}

function excerpt({ source, label, text, from, to = text.length }: Passage, tokens: number): string {
  const part = clipToTokens(text.slice(from, to), Math.max(tokens, 20))
  const end = from + part.length
  const more = end < to ? `\n[${text.length - end} characters more. ${readOn(source, end)}]` : ''
  return `[${label}${from > 0 ? `, from offset ${from}` : ''}]\n${part.toWellFormed()}${more}`
}

function startNear(text: string, terms: string[]): number {
  return Math.max(0, locate(text, terms).at - 80)
}

async function textOf(conversation: Conversation, { agent, skills }: Frame, source: string): Promise<string> {
  const { store, chatId, transcript } = conversation
  const id = Number(source)
  const message = transcript.recent.find((other) => other.id === id) ?? store.messages.find(chatId, id || 0)?.message
  const text = message?.keepContext
    ? wholeText(conversation, message)
    : (
        skills.find(({ name }) => SKILL_SOURCE + name === source) ??
        agent.memory.find(({ path }) => path === source) ??
        (await conversation.instructions()).find(({ name }) => name === source)
      )?.text
  if (text === undefined) throw noSuchSource(source)
  return text
}

function wholeText({ store, chatId }: Conversation, message: StoredMessage): string {
  const calls = message.role === 'assistant' ? message.toolCalls : []
  const text = store.attachments.wholeText(chatId, message)
  const images = imagesOf(message).map(({ name, source }) => imageNote(name, source))
  return [text, ...images, ...calls.map((call) => `${call.name} ${call.arguments}`)].join('\n')
}

async function inMessages(conversation: Conversation, terms: string[]): Promise<Passage[]> {
  const { store, chatId, transcript } = conversation
  // Messages that the model sees whole are no use as hits, and the question itself would rank first.
  const isWhole = (message: StoredMessage) =>
    !conversation.entries.get(message)?.isClipped && !conversation.cutMessages.has(message.id)
  const found = await store.search.recall(chatId, terms, {
    throughId: conversation.storedThrough ?? Number.MAX_SAFE_INTEGER,
    except: transcript.messages.filter(isWhole).map(({ id }) => id),
    limit: MESSAGE_HITS,
  })
  return found.map((message) => {
    const text = wholeText(conversation, message)
    const by = message.role === 'tool' ? `result of ${message.toolName}` : message.role
    const label = `Source ${message.id}: ${by}, ${localTimeText(message.createdAt)}`
    return { source: String(message.id), label, text, from: startNear(text, terms) }
  })
}

async function inMemory({ agent, system }: Frame, query: string, terms: string[]): Promise<Passage[]> {
  if (!system.memory.shown) return []
  return (await factsMatching(agent, query)).slice(0, MEMORY_HITS).map(({ path, heading, start, end }) => {
    const text = agent.memory.find((file) => file.path === path)?.text ?? ''
    const label = `Source ${path}${heading ? `, under ${JSON.stringify(heading)}` : ''}`
    return { source: path, label, text, from: start + startNear(text.slice(start, end), terms), to: end }
  })
}
