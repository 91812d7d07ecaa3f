import { fail } from '../../../shared/errors.ts'
import { type ExportedChat, type ExportedNode, paragraphs } from './exported-chat.ts'

export interface ExportedMessage extends ExportedNode {
  createdAt: number
  /** Its own id, and those of the steps that were joined to it. */
  ids: string[]
}

/**
 * The messages of a chat that are not `known`, each after its parent and its elder siblings. What was never shown is
 * dropped, and the steps of one answer become one reply. `lastId` ends the branch that was in view.
 */
export function newMessagesOf(
  chat: ExportedChat,
  known: ReadonlyMap<string, unknown>,
): { messages: ExportedMessage[]; lastId?: string } {
  const shown = new Map<string, ExportedMessage>()
  /** For each node: the nearest shown one at or above it, and the reasoning since. */
  const reached = new Map<string | undefined, { id?: string; reasoning?: string; createdAt: number }>()
  let newest: ExportedMessage | undefined
  for (const node of parentsFirst(chat.nodes)) {
    const above = reached.get(node.parentId)
    const createdAt = node.createdAt ?? above?.createdAt ?? chat.createdAt ?? Date.now()
    const reasoning = paragraphs([above?.reasoning, node.reasoning])
    if (!node.text.trim() && !node.documents?.length) {
      reached.set(node.id, { id: above?.id, reasoning, createdAt })
      continue
    }
    const message = { ...node, parentId: above?.id, reasoning, createdAt, ids: [node.id] }
    shown.set(node.id, message)
    reached.set(node.id, { id: node.id, createdAt })
    if (!newest || createdAt >= newest.createdAt || newest.id === above?.id) newest = message
  }

  const children = Map.groupBy(shown.values(), ({ parentId }) => parentId)
  const messages: ExportedMessage[] = []
  const holders = new Map<string | undefined, ExportedMessage>()
  for (const message of shown.values().filter(({ id }) => !known.has(id))) {
    const parent = holders.get(message.parentId)
    const isNextStep =
      message.role === 'assistant' && parent?.role === 'assistant' && children.get(message.parentId)?.length === 1
    holders.set(message.id, isNextStep ? parent : message)
    if (!isNextStep) {
      messages.push(message)
      continue
    }
    parent.ids.push(message.id)
    parent.text = paragraphs([parent.text, message.text])
    parent.reasoning = paragraphs([parent.reasoning, message.reasoning])
    parent.filesLeftOut = (parent.filesLeftOut ?? 0) + (message.filesLeftOut ?? 0)
  }
  return { messages, lastId: (chat.currentId && reached.get(chat.currentId)?.id) || newest?.id }
}

/** A node whose parent is missing starts a branch. */
function parentsFirst(nodes: ExportedNode[]): ExportedNode[] {
  const ids = new Set<string | undefined>(nodes.map(({ id }) => id))
  const children = Map.groupBy(nodes, ({ parentId }) => (ids.has(parentId) ? parentId : undefined))
  const ordered: ExportedNode[] = []
  const newestFirst = (id: string | undefined): ExportedNode[] =>
    (children.get(id) ?? []).sort((a, b) => (a.createdAt ?? 0) - (b.createdAt ?? 0)).reverse()
  const waiting = ids.size === nodes.length ? newestFirst(undefined) : []
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    ordered.push(node)
    for (const child of newestFirst(node.id)) waiting.push(child)
  }
  if (ordered.length < nodes.length) throw fail('invalid', 'importing.chats.tangled')
  return ordered
}
