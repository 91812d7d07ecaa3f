import { fail } from '../../../shared/errors.ts'
import type { Hub } from '../../chat/hub.ts'
import { provisionalTitle } from '../../chat/titles.ts'
import type { NewMessage } from '../../storage/stored-message.ts'
import type { ExportedChat } from './exported-chat.ts'
import { type ExportedMessage, newMessagesOf } from './messages.ts'

const MAX_TITLE_LENGTH = 200

export interface Saved {
  outcome: 'added' | 'updated' | 'unchanged' | 'deleted' | 'empty'
  chatId?: string
  filesLeftOut?: number
}

/** Adds what is new in one chat, all or nothing. */
export function saveChat(hub: Hub, chat: ExportedChat, to: { agentId: string; withDeleted: boolean }): Saved {
  const { store } = hub
  const key = `${chat.product}:${chat.id || `${chat.createdAt}:${chat.nodes.map(({ id }) => id)[0]}:${chat.title}`}`
  return store.atomically(() => {
    const record = store.imported.find(key)
    const stored = record && store.chats.find(record.chatId)
    const wasDeleted = record && (!stored || stored.deletedAt)
    if (wasDeleted && !to.withDeleted) return { outcome: 'deleted' }
    const messageIds = (stored && record?.messageIds) || new Map<string, number>()
    const { messages, lastId = '' } = newMessagesOf(chat, messageIds)
    const [first] = messages
    if (!first && !(stored && wasDeleted)) return { outcome: stored ? 'unchanged' : 'empty' }
    if (stored && hub.summarise(stored).activity !== 'idle') throw fail('conflict', 'importing.chats.busy')

    const chatId = (stored ?? store.chats.insert({ agentId: to.agentId })).id
    const [head] = store.messages.backwards(chatId)
    const wentOnHere = head && !messageIds.values().some((id) => id === head.id)
    for (const message of messages) {
      const parentId = messageIds.get(message.parentId ?? '') ?? 0
      const id = store.imported.addMessage(chatId, parentId, asStored(hub, chatId, chat, message), message.createdAt)
      for (const sourceId of message.ids) messageIds.set(sourceId, id)
    }
    // What was said here stays in view, and the export's new messages become another branch.
    if (!wentOnHere) store.imported.showThrough(chatId, messageIds.get(lastId) ?? 0)
    store.imported.save(key, { chatId, messageIds })

    const updatedAt = messages.reduce((latest, { createdAt }) => Math.max(latest, createdAt), stored?.updatedAt ?? 0)
    store.chats.update(chatId, { title: stored?.title ?? titleOf(chat, first), updatedAt, deletedAt: undefined })
    if (!stored) store.imported.setCreatedAt(chatId, chat.createdAt ?? first?.createdAt ?? updatedAt)
    const filesLeftOut = messages.reduce((sum, message) => sum + (message.filesLeftOut ?? 0), 0)
    return { outcome: stored && !wasDeleted ? 'updated' : 'added', chatId, filesLeftOut }
  })
}

function titleOf({ title, product }: ExportedChat, first: ExportedMessage | undefined): string {
  const line = title.replace(/[\s\p{Cc}]+/gu, ' ').trim()
  const text = first?.text || first?.documents?.[0]?.name || ''
  return line.slice(0, MAX_TITLE_LENGTH).toWellFormed() || provisionalTitle({ text, attachments: [] }).title || product
}

function asStored({ store }: Hub, chatId: string, { product }: ExportedChat, message: ExportedMessage): NewMessage {
  const { role, text: content, reasoning, model, documents = [] } = message
  if (role === 'user') {
    const attachments = documents.map(({ name, text }) =>
      store.attachments.add(chatId, { name, size: Buffer.byteLength(text) }, { text }),
    )
    return { role, content, attachments: attachments.length > 0 ? attachments : undefined }
  }
  return {
    role,
    content,
    reasoning: reasoning || undefined,
    toolCalls: [],
    agentCommit: '',
    skills: [],
    model: { provider: product, model: model || product },
  }
}
