import type { Message, MessagePage } from '../../shared/contract/chats.ts'
import { fail } from '../../shared/errors.ts'
import type { AttachmentRows } from './attachment-rows.ts'
import type { ChatRows } from './chat-rows.ts'
import type { Queries } from './queries.ts'
import {
  attachmentsOf,
  columnsOf,
  isPermanent,
  type MessageRow,
  messageFrom,
  type NewMessage,
  type StoredMessage,
  shown,
} from './stored-message.ts'

/** How much of a message a page or an event carries. */
const SHOWN_CHARS = 100_000
const SHOWN_TOOL_CHARS = 10_000
/** Above every message's id. */
export const END = Number.MAX_SAFE_INTEGER

/** A message with its place in the chat's tree. `inView` says that it is on the branch that the chat now shows. */
export type Placed = { message: StoredMessage; parentId: number; inView: boolean }

export interface MessageRows {
  /** Adds a message at the end of the branch in view. */
  append(chatId: string, message: NewMessage): StoredMessage
  amend(chatId: string, id: number, changes: Partial<StoredMessage>): StoredMessage
  find(chatId: string, id: number): Placed | undefined
  get(chatId: string, id: number): Placed
  /** The user's message that this one is, or answers. */
  requestAt(chatId: string, id: number): StoredMessage
  /** The last permanent message in view, then the one before it, and so on. */
  backwards(chatId: string): Iterable<StoredMessage>
  /** The permanent message that follows this one: that in view, or else the newest. */
  successor(chatId: string, id: number): StoredMessage | undefined
  /** Every permanent message of every branch, oldest first. */
  permanent(chatId: string): Placed[]
  page(chatId: string, at: { before?: number; after?: number; around?: number; limit: number }): MessagePage
  /** A message as pages and events carry it. */
  forDisplay(chatId: string, message: StoredMessage): Message
  /** Takes this message and all after it out of view, so that the next one starts a branch. */
  hideFrom(chatId: string, id: number): void
  /** Brings this message into view, and after it the branch that was last used. */
  reveal(chatId: string, id: number): void
  deleteTemporary(chatId: string): void
}

export function createMessageRows(sql: Queries, chats: ChatRows, attachments: AttachmentRows): MessageRows {
  const placed = (row: MessageRow): Placed => ({
    message: messageFrom(row),
    parentId: row.parent_id,
    inView: row.in_view === 1,
  })

  function find(chatId: string, id: number): Placed | undefined {
    const row = sql.one<MessageRow>('SELECT * FROM messages WHERE id = ? AND chat_id = ?', id, chatId)
    return row && placed(row)
  }

  function get(chatId: string, id: number): Placed {
    const found = find(chatId, id)
    if (!found) throw fail('not-found', 'conversation.errors.noSuchMessage', { id })
    return found
  }

  function write<Value>(chatId: string, work: () => Value): Value {
    return sql.atomically(() => {
      chats.touch(chatId)
      return work()
    })
  }

  /** The id of the last permanent message in view before this id, or 0. */
  const permanentBefore = (chatId: string, id: number) =>
    sql.column<number>(
      'SELECT id FROM messages WHERE chat_id = ? AND in_view AND id < ? AND +keep_context ORDER BY id DESC LIMIT 1',
      chatId,
      id,
    )[0] ?? 0

  const childrenOf = (chatId: string, id: number) =>
    sql.column<number>(
      'SELECT id FROM messages WHERE chat_id = ? AND parent_id = ? AND keep_context = 1 ORDER BY id',
      chatId,
      id,
    )

  function forDisplay(chatId: string, stored: StoredMessage): Message {
    const message = shown(stored, stored.role === 'tool' ? SHOWN_TOOL_CHARS : SHOWN_CHARS)
    if (!message.keepContext) return message
    const [parentId = 0] = sql.column<number>('SELECT parent_id FROM messages WHERE id = ?', message.id)
    const branches = childrenOf(chatId, parentId)
    return branches.length > 1 ? { ...message, branches } : message
  }

  const idsBefore = (chatId: string, id: number, limit: number) =>
    sql
      .column<number>('SELECT id FROM messages WHERE chat_id = ? AND in_view AND id < ? ORDER BY id DESC LIMIT ?', [
        chatId,
        id,
        limit,
      ])
      .reverse()
  const idsAfter = (chatId: string, id: number, limit: number) =>
    sql.column<number>('SELECT id FROM messages WHERE chat_id = ? AND in_view AND id > ? ORDER BY id LIMIT ?', [
      chatId,
      id,
      limit,
    ])

  function idsAround(chatId: string, id: number, limit: number): number[] {
    const later = idsAfter(chatId, id - 1, Math.ceil(limit / 2))
    return [...idsBefore(chatId, id, limit - later.length), ...later]
  }

  /** The child that was last in view: the one last chosen, unless another has been added since. */
  function lastUsedChildOf(chatId: string, id: number): number | undefined {
    const children = childrenOf(chatId, id)
    const newest = children.at(-1)
    if (children.length < 2) return newest
    return children.find((child) => get(chatId, child).message.chosenOver === newest) ?? newest
  }

  function rememberChosenBranch(chatId: string, id: number, parentId: number): void {
    const siblings = childrenOf(chatId, parentId)
    if (siblings.length < 2) return
    for (const sibling of siblings) {
      const patch = JSON.stringify({ chosenOver: sibling === id ? siblings.at(-1) : null })
      sql.run('UPDATE messages SET details = json_patch(details, ?) WHERE id = ?', patch, sibling)
    }
  }

  function hideFrom(chatId: string, id: number): void {
    write(chatId, () =>
      sql.run('UPDATE messages SET in_view = 0 WHERE chat_id = ? AND in_view AND id >= ?', chatId, id),
    )
  }

  return {
    find,
    get,
    requestAt(chatId, id) {
      let request = get(chatId, id)
      while (request.message.role !== 'user') {
        if (!request.parentId) throw fail('invalid', 'conversation.errors.notUsersMessage')
        request = get(chatId, request.parentId)
      }
      return request.message
    },
    forDisplay,
    hideFrom,
    append: (chatId, added) =>
      write(chatId, () => {
        const message = { ...added, id: 0, keepContext: isPermanent(added), pinned: false, createdAt: Date.now() }
        message.id = sql.run(
          `INSERT INTO messages (chat_id, parent_id, role, kind, keep_context, created_at, skill_state, details, content)
           VALUES (?, ?, :role, :kind, :keep_context, :created_at, :skill_state, :details, :content)`,
          chatId,
          permanentBefore(chatId, END),
          columnsOf(message),
        )
        for (const { id } of attachmentsOf(message)) attachments.markSent(id)
        return message
      }),
    amend: (chatId, id, changes) =>
      write(chatId, () => {
        const message = { ...get(chatId, id).message, ...changes } as StoredMessage
        sql.run(
          'UPDATE messages SET pinned = :pinned, details = :details, content = :content WHERE id = :id',
          columnsOf(message),
        )
        return message
      }),
    *backwards(chatId) {
      for (let id = permanentBefore(chatId, END); id; id = permanentBefore(chatId, id)) yield get(chatId, id).message
    },
    successor(chatId, id) {
      const children = childrenOf(chatId, id).map((child) => get(chatId, child))
      return (children.find(({ inView }) => inView) ?? children.at(-1))?.message
    },
    permanent: (chatId) =>
      sql.all<MessageRow>('SELECT * FROM messages WHERE chat_id = ? AND keep_context ORDER BY id', chatId).map(placed),
    page(chatId, { before = END, after, around, limit }) {
      let ids: number[]
      if (around !== undefined) ids = idsAround(chatId, around, limit)
      else ids = after === undefined ? idsBefore(chatId, before, limit) : idsAfter(chatId, after, limit)
      return {
        messages: ids.map((id) => forDisplay(chatId, get(chatId, id).message)),
        hasOlder: idsBefore(chatId, ids[0] ?? (after === undefined ? before : after + 1), 1).length > 0,
        hasNewer: idsAfter(chatId, ids.at(-1) ?? after ?? before - 1, 1).length > 0,
      }
    },
    reveal: (chatId, id) =>
      write(chatId, () => {
        const hidden: number[] = []
        let fork = id
        for (let at = find(chatId, id); at && !at.inView; at = find(chatId, fork)) {
          hidden.push(fork)
          rememberChosenBranch(chatId, fork, at.parentId)
          fork = at.parentId
        }
        if (hidden.length === 0) return
        for (let next = lastUsedChildOf(chatId, id); next; next = lastUsedChildOf(chatId, next)) hidden.push(next)
        hideFrom(chatId, fork + 1)
        sql.run('UPDATE messages SET in_view = 1 WHERE id IN (SELECT value FROM json_each(?))', JSON.stringify(hidden))
      }),
    deleteTemporary(chatId) {
      const query = 'DELETE FROM messages INDEXED BY messages_temporary WHERE chat_id = ? AND NOT keep_context'
      write(chatId, () => sql.run(query, chatId))
    },
  }
}
