import type { Message, Note, Reply, SummaryPoint, ToolMessage, UserMessage } from '../../shared/contract/messages.ts'
import type { Phrase } from '../../shared/i18n/phrase.ts'
import type { Fact } from '../text/facts.ts'
import type { StoredPrefix } from './stored-prefix.ts'

/** A skill that was loaded or unloaded in a chat. Preloaded skills need no record until they are unloaded. */
export interface SkillRecord {
  name: string
  by: 'model' | 'user'
  args?: string
  dropped?: boolean
}

export interface TimeZone {
  name: string
  /** Minutes ahead of UTC, at the time. */
  offset: number
}

export type StoredUserMessage = UserMessage & {
  /** The skills that matched, as the model first saw them, so that later requests repeat this message exactly. */
  hint?: string
  /** The facts that fit it and that the system prompt had no room for, kept for the same reason. */
  facts?: Pick<Fact, 'path' | 'heading' | 'text'>[]
  /** Where the user was. Older and imported messages have none. */
  zone?: TimeZone
}
export type StoredReply = Reply & {
  replay?: unknown
  /** It held a call that was cut off or written as text. The note after it tells the model what to do. */
  hasUnusableCall?: boolean
  /** The calls that went through the dispatcher, as the model wrote them and is sent them again. */
  dispatched?: Reply['toolCalls']
  /** The id of the head that its request began with. */
  headId?: string
}
export type StoredToolMessage = ToolMessage & {
  /** How many characters the model gets. Fixed when stored, so that later requests repeat this message exactly. */
  clipAt?: number
  /** This result holds the instructions of that skill. */
  instructionsOf?: string
  /** What the call worked on. A trial that replays it gets that folder's instructions too. */
  path?: string
  /** Lets the database find the results that set the todo list. */
  kind?: 'todos'
}

/** A message with the fields that only the chat loop needs, and that the contract leaves out. */
export type StoredMessage = (StoredUserMessage | StoredReply | StoredToolMessage | Note | SummaryPoint) & {
  skillState?: SkillRecord[]
  prefix?: StoredPrefix
  /** This note tells of the rollbacks and undos up to this version of the agent. */
  reversalsThrough?: string
  /** The user switched to this message when that one was the newest of its alternatives. */
  chosenOver?: number
}

type Unsaved<Stored> = Stored extends unknown ? Omit<Stored, 'id' | 'createdAt' | 'pinned' | 'keepContext'> : never
export type NewMessage = Unsaved<StoredMessage>

export interface MessageRow {
  id: number
  parent_id: number
  in_view: number
  role: string
  kind: string | null
  keep_context: number
  pinned: number
  created_at: number
  skill_state: string | null
  details: string
  content: string
}

/** A message without its place among the branches. */
export type MessageColumns = Omit<MessageRow, 'parent_id' | 'in_view'>
export const MESSAGE_COLUMNS = 'id, role, kind, keep_context, pinned, created_at, skill_state, details, content'

/** A message of the app's. The user is shown `phrase`, and the model, if it hears this kind, reads `content`. */
export function newNote(kind: Note['kind'], phrase: Phrase, content: string = phrase.text): Unsaved<Note> {
  return { role: 'system', kind, phrase, content }
}

export function isPermanent(message: NewMessage): boolean {
  return message.role !== 'system' || !['notice', 'warning', 'output'].includes(message.kind)
}

export function isSummary(message: StoredMessage | Message): message is SummaryPoint {
  return message.role === 'system' && message.kind === 'summary'
}

export function attachmentsOf(message: StoredMessage | Message): NonNullable<UserMessage['attachments']> {
  return ('attachments' in message && message.attachments) || []
}

export function messageFrom(row: MessageColumns): StoredMessage {
  const message = JSON.parse(row.details)
  message.id = row.id
  message.role = row.role
  message.content = row.content
  message.keepContext = row.keep_context === 1
  message.pinned = row.pinned === 1
  message.createdAt = row.created_at
  if (row.kind) message.kind = row.kind
  if (row.skill_state) message.skillState = JSON.parse(row.skill_state)
  return message
}

/** The values of a message's columns. Whatever has no column of its own goes into `details`. */
export function columnsOf(message: StoredMessage): MessageColumns {
  const { id, role, kind, keepContext, pinned, createdAt, skillState, content, ...details } = {
    kind: null,
    ...message,
  }
  return {
    id,
    role,
    kind,
    keep_context: Number(keepContext),
    pinned: Number(pinned),
    created_at: createdAt,
    skill_state: skillState ? JSON.stringify(skillState) : null,
    details: JSON.stringify(details),
    content,
  }
}

/** A message as the contract has it, with at most `maxChars` of its text. */
export function shown(stored: StoredMessage, maxChars = Infinity): Message {
  const {
    hint: _h,
    facts: _f,
    zone: _z,
    chosenOver: _o,
    replay: _r,
    hasUnusableCall: _u,
    dispatched: _d,
    headId: _e,
    prefix: _p,
    reversalsThrough: _t,
    clipAt: _c,
    instructionsOf: _i,
    path: _w,
    skillState: _s,
    ...message
  } = stored as StoredMessage & Record<string, unknown>
  const { content } = stored
  if (content.length <= maxChars) return message as Message
  return { ...message, content: content.slice(0, maxChars).toWellFormed(), fullLength: content.length } as Message
}
