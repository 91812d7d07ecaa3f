import { todoLines } from '../../../shared/todos.ts'
import { createPacer } from '../../base/slices.ts'
import type { Image } from '../../base/tool.ts'
import type { ModelMessage } from '../../models/service.ts'
import { attachmentsOf, type StoredMessage } from '../../storage/stored-message.ts'
import { clipToTokens, estimateTokens, IMAGE_TOKENS } from '../../text/tokens.ts'
import { listOf } from '../memory/section.ts'
import { clipPoint, clipped, gapOf } from './clip.ts'
import type { Conversation } from './conversation.ts'
import { imageNote, imagesOf } from './images.ts'
import { timeStamp } from './times.ts'

/** A message as the model gets it. */
export interface Entry {
  message: ModelMessage
  tokens: number
  isClipped: boolean
  /** What is left out of a user's message and its documents. */
  gap?: { from: number; to: number }
}

/** What chat templates add around a message or a call. */
const FRAMING_TOKENS = 8

export function entryFor(message: ModelMessage, isClipped = false): Entry {
  let tokens = FRAMING_TOKENS + estimateTokens(message.content)
  if (message.role === 'assistant') {
    tokens += estimateTokens(message.reasoning ?? '')
    for (const call of message.toolCalls) tokens += 2 * FRAMING_TOKENS + estimateTokens(call.name + call.arguments)
  } else {
    tokens += (message.images?.length ?? 0) * IMAGE_TOKENS
  }
  return { message, tokens, isClipped }
}

export function tokensOf(entries: { tokens: number }[]): number {
  return entries.reduce((sum, entry) => sum + entry.tokens, 0)
}

export function entryOf(conversation: Conversation, stored: StoredMessage): Entry {
  const known = conversation.entries.get(stored)
  if (known) return known
  const entry = render(conversation, stored, Infinity)
  conversation.entries.set(stored, entry)
  return entry
}

/** Makes the entries of a long context in slices, so that composing a request only has to gather them. */
export async function prepareEntries(conversation: Conversation): Promise<void> {
  const pace = createPacer()
  for (const stored of conversation.transcript.recent) {
    // An image is read only if it is still sent.
    if (conversation.entries.has(stored) || imagesOf(stored).length > 0) continue
    entryOf(conversation, stored)
    await pace()
  }
}

/** A message without the skill that it may carry, cut to `cap`, and without the images that are no longer sent. */
export function plainEntryOf(
  conversation: Conversation,
  stored: StoredMessage,
  { cap = Infinity, droppedImages }: { cap?: number; droppedImages?: Set<string> } = {},
): Entry {
  if (stored.role === 'tool' && stored.instructionsOf) {
    return entryFor({
      role: 'tool',
      toolCallId: stored.toolCallId,
      content: '[These instructions were unloaded later.]',
    })
  }
  const hasDropped = droppedImages?.size && attachmentsOf(stored).some(({ id }) => droppedImages.has(id))
  const whole = hasDropped ? render(conversation, stored, Infinity, droppedImages) : entryOf(conversation, stored)
  if (whole.tokens <= cap) return whole
  const squeezed = render(conversation, stored, cap, droppedImages)
  return squeezed.tokens < whole.tokens ? squeezed : whole
}

function render(conversation: Conversation, stored: StoredMessage, cap: number, dropped?: Set<string>): Entry {
  const { store, chatId } = conversation
  const text = store.attachments.wholeText(chatId, stored)
  const storedClip = stored.role === 'tool' ? stored.clipAt : undefined
  const length = cap === Infinity ? storedClip : (clipPoint(text, cap) ?? storedClip)
  let content = clipped(text, length, stored.id, stored.role !== 'assistant')
  const isClipped = content !== text

  let images: Image[] | undefined
  for (const { id, name, source } of imagesOf(stored)) {
    const isSent = !dropped?.has(id) && ((images?.length ?? 0) + 1) * IMAGE_TOKENS <= cap
    const attachment = isSent && store.attachments.read(chatId, id)
    if (attachment && 'image' in attachment) (images ??= []).push({ ...attachment.image, id })
    else content += `\n${imageNote(name, source)}`
  }

  switch (stored.role) {
    case 'user': {
      if (stored.steers) content += STEERING
      content += `\n\n${timeStamp(stored.createdAt, stored.zone)}`
      const facts = stored.facts?.length
        ? `[From the app] From your memory, in case it helps:\n${listOf(stored.facts)}`
        : ''
      if (facts && estimateTokens(facts) <= cap) content += `\n\n${facts}`
      if (stored.hint && estimateTokens(stored.hint) <= cap) content += `\n\n${stored.hint}`
      const gap = isClipped ? gapOf(text.length, length ?? 0, true) : undefined
      return { ...entryFor({ role: 'user', content, images }, isClipped), gap }
    }
    case 'tool':
      return entryFor({ role: 'tool', toolCallId: stored.toolCallId, content, images }, isClipped)
    case 'assistant': {
      const { reasoning, replay } = stored
      const toolCalls = stored.toolCalls.map((call) => {
        const { id, name, arguments: args } = stored.dispatched?.find((written) => written.id === call.id) ?? call
        return { id, name, arguments: args }
      })
      if (cap === Infinity) return entryFor({ role: 'assistant', content, toolCalls, reasoning, replay })
      const shortCalls = toolCalls.map((call) =>
        estimateTokens(call.arguments) > cap
          ? { ...call, arguments: JSON.stringify({ shortened: clipToTokens(call.arguments, cap / 2) }) }
          : call,
      )
      // What a provider signed is void once the message is changed.
      return entryFor({ role: 'assistant', content, toolCalls: shortCalls }, isClipped)
    }
    case 'system': {
      const lead = stored.kind === 'summary' ? SUMMARY_LEAD : '[From the app] '
      const todos = stored.kind === 'summary' && stored.todos && TODOS_LEAD + todoLines(stored.todos)
      if (todos && estimateTokens(todos) <= cap) content += todos
      return entryFor({ role: 'user', content: lead + content }, isClipped)
    }
  }
}

const STEERING = '\n\n[Written while you were working. Heed it, and go on with whatever it leaves standing.]'
const TODOS_LEAD = '\n\nYour todo list at that point ([x] completed, [>] in progress):\n'
const SUMMARY_LEAD =
  '[From the app] The earlier part of this chat was replaced by this summary. For anything it lacks, use recall.\n\n'
