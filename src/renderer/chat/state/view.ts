import type { Chat, ChatEvents, Message, MessagePage, Turn } from '../../../shared/contract/chats.ts'

const MAX_LIVE_OUTPUT_CHARS = 8000

/** A message to open a chat at, and the words to mark in it. */
export interface Hit {
  messageId?: number
  match?: string
  /** Set when it is only where the reader left off: this many rows below the message, and pixels into that row. */
  depth?: { rows: number; pixels: number }
}

/** What the window knows of the open chat. */
export interface View extends MessagePage {
  /** Missing in a new chat until something is put in it. */
  chat?: Chat
  turn?: Turn
  /** Whether the last change was at the start of `messages`, so that the list must hold on to its end. */
  shifted: boolean
  /** Changes when `messages` is another stretch of the chat altogether. */
  opening: Hit & { count: number }
}

export const EMPTY_VIEW: View = {
  messages: [],
  hasOlder: false,
  hasNewer: false,
  shifted: false,
  opening: { count: 0 },
}

export function withMessage(view: View, message: Message): View {
  const { messages, turn } = view
  const position = messages.findLastIndex(({ id }) => id === message.id)
  if (position >= 0) return { ...view, messages: messages.with(position, message) }
  if (view.hasNewer || message.id < (messages.at(-1)?.id ?? 0)) return view
  // The stored reply takes the place of the streamed one in the same frame.
  const rest = turn && message.role === 'assistant' ? { ...turn, text: '', reasoning: '' } : turn
  return { ...view, messages: [...messages, message], turn: rest }
}

export function withDelta(view: View, { to, delta }: ChatEvents['chats.delta']): View {
  const { turn } = view
  if (!turn) return view
  if (to !== 'output') return { ...view, turn: { ...turn, [to]: turn[to] + delta } }
  const tool = turn.tool && { ...turn.tool, output: (turn.tool.output + delta).slice(-MAX_LIVE_OUTPUT_CHARS) }
  return { ...view, turn: { ...turn, tool } }
}
