import type { Phrase } from '../i18n/phrase.ts'
import type { Todo } from '../todos.ts'
import type { ModelRef } from './settings.ts'
import type { ToolCard } from './tools.ts'

export interface Attachment {
  id: string
  name: string
  /** An image goes to the model as a picture, a document as the text drawn from it. */
  kind: 'image' | 'document'
  size: number
  /** The model that was sent the message without this image, since it sees none or refused this one. */
  unseenBy?: string
}

export interface TokenUsage {
  inputTokens: number
  outputTokens: number
  cachedTokens: number
  /** In US dollars, where the price is known. */
  cost?: number
}

interface MessageBase {
  /** Unique over all chats, and growing along a chat. */
  id: number
  content: string
  /** Permanent. A temporary message is shown, never sent to the model, and deleted at the next compaction. */
  keepContext: boolean
  /** Kept word for word through compactions. */
  pinned: boolean
  /** Milliseconds since 1970. */
  createdAt: number
  /** Set when `content` is only the start of a long text; `chats.message` gives all of it. */
  fullLength?: number
  /** Where the chat forks: this message and its alternatives, oldest first. `chats.switchBranch` takes any of them. */
  branches?: number[]
}

/** Who asked for a turn: the user, a routine, or the agent of another chat. */
export type TurnOrigin = { kind: 'user' } | { kind: 'routine'; name: string } | { kind: 'chat'; chatId: string }

export interface UserMessage extends MessageBase {
  role: 'user'
  /** Set unless the user wrote it. */
  origin?: TurnOrigin
  /** It reached the model in the middle of its work on an earlier message. */
  steers?: boolean
  attachments?: Attachment[]
}

/**
 * Why a provider had to read a chat again. `short`: it was still short. `tools`: they could not be added at its end.
 * `agent`: the persona or the principles changed. `folder`: the working folder or its instructions did. `unloaded`: a
 * skill was. `room`: messages were clipped or left out. `expired`: the request was unchanged, but no longer cached.
 */
export type CacheMiss =
  | 'short'
  | 'tools'
  | 'compaction'
  | 'model'
  | 'branch'
  | 'agent'
  | 'folder'
  | 'taken-back'
  | 'unloaded'
  | 'images'
  | 'refused'
  | 'room'
  | 'expired'

export interface Call {
  id: string
  /** The real tool, however the model spelt or reached it. */
  name: string
  /** As the model wrote them, which may not be JSON. */
  arguments: string
  /** The tool's first parameter, whose value says most about the call. */
  mainArgument?: string
}

export interface Reply extends MessageBase {
  role: 'assistant'
  reasoning?: string
  /** Each is answered by a later tool message. */
  toolCalls: Call[]
  /** The version of the agent, and the active skills, that wrote it. Empty for an imported reply. */
  agentCommit: string
  skills: string[]
  model: ModelRef
  usage?: TokenUsage
  /** Set if its request did not extend the one before it, or was read again all the same. */
  cacheMiss?: CacheMiss
  /** The user stopped it, or it reached the model's output limit. */
  incomplete?: 'stopped' | 'length'
}

export interface ToolMessage extends MessageBase {
  role: 'tool'
  toolCallId: string
  toolName: string
  isError: boolean
  /** The error is that permission was not given. */
  declined?: boolean
  /** The error is that the turn was stopped, or the app closed. */
  stopped?: boolean
  card?: ToolCard
  /** Pictures that the tool returned. */
  attachments?: Attachment[]
}

/** A line from the app. Show `phrase` where there is one, or else `content`; and the card, if any. */
export interface Note extends MessageBase {
  role: 'system'
  /**
   * `event`: permanent, and heard by the model (a skill was loaded, a proposal was applied). `notice` and `warning`:
   * temporary. `output`: what a slash command printed, temporary, as plain text in the user's language.
   * `clear`: the context starts afresh here.
   */
  kind: 'event' | 'notice' | 'warning' | 'output' | 'clear'
  phrase?: Phrase
  card?: ToolCard
  /** The event tells what became of this proposal. */
  proposalId?: string
}

/** From here on the model sees `content` in place of the messages up to `throughId`. */
export interface SummaryPoint extends MessageBase {
  role: 'system'
  kind: 'summary'
  /** The messages that this point added to the summary before it. */
  fromId: number
  throughId: number
  messageCount: number
  tokensBefore: number
  tokensAfter: number
  /** The user's latest request, where it is among the summarised messages. It stays in the context. */
  requestId?: number
  usage?: TokenUsage
  /** The todo list as the summarised messages left it, if it was unfinished. */
  todos?: Todo[]
  edited?: boolean
  undone?: boolean
}

export type Message = UserMessage | Reply | ToolMessage | Note | SummaryPoint

/** The note by which Continue asks the model to go on with a reply that was cut off. */
export function isContinueNote(message: Message): boolean {
  return message.role === 'system' && message.kind === 'event' && message.phrase?.key === 'conversation.notes.goOn'
}
