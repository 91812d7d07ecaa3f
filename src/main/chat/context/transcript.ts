import type { SummaryPoint } from '../../../shared/contract/messages.ts'
import type { Phrase } from '../../../shared/i18n/phrase.ts'
import type { ContextSlice } from '../../storage/context-rows.ts'
import {
  isPermanent,
  isSummary,
  type NewMessage,
  newNote,
  type SkillRecord,
  type StoredMessage,
  type StoredUserMessage,
} from '../../storage/stored-message.ts'

/** Where a transcript's changes are stored. */
export interface TranscriptWriter {
  append(message: NewMessage): StoredMessage
  amend(id: number, changes: Partial<StoredMessage>): void
  /** The context as it is stored now. */
  reload?(): ContextSlice
}

/** The context of a chat, held in memory for one turn so that no step reads it again. */
export class Transcript implements ContextSlice {
  summary: SummaryPoint | undefined
  kept: StoredMessage[]
  recent: StoredMessage[]
  skills: SkillRecord[]
  /** The last of the messages that are left out because they could not be summarised. */
  leftOutThrough: number | undefined
  readonly #writer: TranscriptWriter

  constructor(slice: ContextSlice, writer: TranscriptWriter) {
    this.#writer = writer
    this.summary = slice.summary
    this.kept = slice.kept
    this.recent = [...slice.recent]
    this.skills = slice.skills
  }

  /** The messages in the context, without the summary. */
  get messages(): StoredMessage[] {
    return [...this.kept, ...this.recent]
  }

  /** The user's latest message. */
  get request(): StoredUserMessage | undefined {
    const isUsers = (message: StoredMessage) => message.role === 'user'
    return this.recent.findLast(isUsers) ?? this.kept.findLast(isUsers)
  }

  /** The user's message, if only notes have followed it. */
  get newRequest(): Extract<StoredMessage, { role: 'user' }> | undefined {
    const last = this.recent.findLast((message) => message.role !== 'system')
    return last?.role === 'user' ? last : undefined
  }

  /** The summarised request that is still sent as a request: it is not answered yet, or its replies follow it. */
  get answering(): StoredMessage | undefined {
    const next = this.recent.find((message) => message.role !== 'system')
    if (next?.role === 'user') return undefined
    const { request, summary } = this
    return this.kept.find((message) => message.id === summary?.requestId || message === request)
  }

  get activeSkills(): SkillRecord[] {
    return this.skills.filter((skill) => !skill.dropped)
  }

  append(message: NewMessage): StoredMessage {
    const stored = this.#writer.append(message)
    this.accept(stored)
    return stored
  }

  /** Tells the user, and with `event` the model too. */
  note(kind: 'event' | 'notice' | 'warning' | 'clear', phrase: Phrase, skillState?: SkillRecord[]): void {
    this.append({ ...newNote(kind, phrase), skillState })
  }

  /** The skills as they would be with this record in place of any other of its name. */
  skillsWith(record: SkillRecord): SkillRecord[] {
    return [...this.skills.filter((skill) => skill.name !== record.name), record]
  }

  /** Records on a message how it went to the model, so that later requests can repeat it exactly. */
  amend(
    message: StoredMessage,
    changes: Pick<StoredUserMessage, 'hint' | 'facts' | 'attachments'> & Pick<StoredMessage, 'prefix'>,
  ): void {
    this.#writer.amend(message.id, changes)
    const amended = (other: StoredMessage) => (other === message ? { ...message, ...changes } : other)
    this.kept = this.kept.map(amended)
    this.recent = this.recent.map(amended)
  }

  /** Takes in a message that is stored already. */
  accept(message: StoredMessage): void {
    if (!message.keepContext) return
    this.skills = message.skillState ?? this.skills
    if (isSummary(message)) {
      if (message.undone) return
      this.#setAside(message.throughId)
      // The user may have pinned a message since this turn began.
      Object.assign(this, { summary: message }, this.#writer.reload?.())
    } else if (message.role === 'system' && message.kind === 'clear') {
      Object.assign(this, { summary: undefined, kept: [], recent: [] })
    } else {
      this.recent.push(message)
    }
  }

  /** Leaves the messages up to this one out of the remaining requests of this turn. Nothing stored changes. */
  leaveOut(throughId: number): void {
    this.#setAside(throughId)
    this.leftOutThrough = throughId
  }

  #setAside(throughId: number): void {
    const { request } = this
    const older = [...this.kept, ...this.recent.filter((message) => message.id <= throughId)]
    this.kept = older.filter((message) => message.pinned || message === request)
    this.recent = this.recent.filter((message) => message.id > throughId)
  }
}

/** Above any stored id. */
const FIRST_UNSTORED_ID = 1e12

/** A writer that stores nothing, for rehearsals and measurements. */
export function inMemoryWriter(): TranscriptWriter {
  let id = FIRST_UNSTORED_ID
  return {
    append: (message) => ({
      ...message,
      id: id++,
      keepContext: isPermanent(message),
      pinned: false,
      createdAt: Date.now(),
    }),
    amend() {},
  }
}
