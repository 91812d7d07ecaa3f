import { countDone } from '../../../shared/todos.ts'
import type { StoredMessage } from '../../storage/stored-message.ts'
import { type Composed, compose } from '../context/compose.ts'
import { type Conversation, yieldToEventLoop } from '../context/conversation.ts'
import { entryOf, plainEntryOf, tokensOf } from '../context/entries.ts'
import type { Frame } from '../context/frame.ts'
import { Transcript, inMemoryWriter } from '../context/transcript.ts'
import { batchStarts, firstKept } from './plan.ts'
import { type SummaryRequest, summarise } from './summarise.ts'

/** What the most recent messages may take, as a share of the room for messages and at most. */
const TAIL = { share: 0.35, maxTokens: 20_000 }
/** The share of the window that no request passes, which leaves the model room to answer. */
const HARD_SHARE = 0.95
/** When the fixed parts leave less than this for messages, they may reach past the share at which a chat compacts. */
const WORKING_ROOM = 500
/** The least of a tool result that is still worth sending. */
const SLIVER_TOKENS = 40

/** The estimated tokens that messages may take in a request of `limit` tokens, after all that compaction cannot shrink. */
export function roomForMessages(frame: Frame, composed: Composed, limit: number): number {
  const fixed = composed.tokens - composed.parts.messages
  const roomAt = (tokens: number) => Math.floor(tokens / frame.calibration.ratio) - fixed
  return Math.max(roomAt(limit), Math.min(WORKING_ROOM, roomAt(frame.window * HARD_SHARE)))
}

export function sizeOf(conversation: Conversation, message: StoredMessage): number {
  // Compaction frees none of a skill's text, which moves to the system prompt.
  return message.role === 'tool' && message.instructionsOf ? SLIVER_TOKENS : entryOf(conversation, message).tokens
}

/** Whether the last batch could be sent at all, clipped as far as it can be. */
export function canKeepLastBatch(conversation: Conversation, room: number): boolean {
  const { recent } = conversation.transcript
  const batch = recent.slice(batchStarts(recent).at(-1))
  if (batch.length === 1) return batch[0]?.role === 'user'
  return tokensOf(batch.map((message) => plainEntryOf(conversation, message, { cap: SLIVER_TOKENS }))) <= room / 2
}

/** The messages that a summary would replace. With `insist` there are some even in a short chat. */
export function messagesToSummarise(conversation: Conversation, room: number, insist: boolean): StoredMessage[] {
  const { recent } = conversation.transcript
  const keeping = (messages: number) =>
    firstKept(recent, (message) => sizeOf(conversation, message), {
      messages,
      tokens: Math.min(TAIL.maxTokens, room * TAIL.share),
      keepsLastBatch: canKeepLastBatch(conversation, room),
    })
  const cut = keeping(conversation.deps.settings.get().recentMessages)
  return recent.slice(0, cut === 0 && insist ? keeping(recent.length > 2 ? 2 : 0) : cut)
}

/** Adds a summary point in place of these messages. If it throws, nothing has changed. */
export async function compact(conversation: Conversation, frame: Frame, request: SummaryRequest): Promise<void> {
  const { transcript } = conversation
  const { messages } = request
  await yieldToEventLoop(conversation)
  const { text, usage } = await summarise(conversation, frame, request)
  const throughId = messages.at(-1)?.id ?? 0
  const latest = transcript.request
  const size = (of: Transcript) =>
    Math.round(compose({ ...conversation, transcript: of }, frame).tokens * frame.calibration.ratio)
  const todos = conversation.store.contexts.todos(
    conversation.chatId,
    Math.min(throughId, conversation.storedThrough ?? throughId),
  )
  const point = {
    role: 'system',
    kind: 'summary',
    content: text,
    fromId: messages[0]?.id ?? 0,
    throughId,
    messageCount: messages.length,
    requestId: latest && latest.id <= throughId ? latest.id : undefined,
    tokensBefore: size(transcript),
    tokensAfter: 0,
    usage,
    todos: countDone(todos) < todos.length ? todos : undefined,
  } as const
  const after = new Transcript(transcript, inMemoryWriter())
  after.append(point)
  transcript.append({ ...point, tokensAfter: size(after) })
}
