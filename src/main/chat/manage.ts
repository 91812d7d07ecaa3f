import { resolve } from 'node:path'
import { DEFAULT_AGENT, type Effort } from '../../shared/contract/names.ts'
import { type Attachment, type Chat, type Draft, MAX_ATTACHMENT_BYTES } from '../../shared/contract/chats.ts'
import type { ModelRef } from '../../shared/contract/settings.ts'
import { fail, outcomeOf } from '../../shared/errors.ts'
import { realPathOf } from '../base/paths.ts'
import type { StoredChat } from '../storage/chat-rows.ts'
import { isEmpty } from '../storage/unsent-rows.ts'
import { measure } from './context/measure.ts'
import type { Hub } from './hub.ts'
import { whileHolding } from './running/hold.ts'
import { stopRun } from './running/runner.ts'
import { requireFolder, viewOf } from './running/stored-conversation.ts'

interface Choices {
  title?: string
  pinned?: boolean
  private?: boolean
  agentId?: string
  cwd?: string | null
  model?: ModelRef | null
  effort?: Effort | null
}

export async function createChat(hub: Hub, { id, ...choices }: Choices & { id?: string }): Promise<Chat> {
  const { chats } = hub.store
  const chosen = await checked(hub, choices)
  const chat = hub.store.atomically(
    () => (id ? chats.find(id) : undefined) ?? chats.insert({ id, agentId: DEFAULT_AGENT, ...chosen }),
  )
  if (chat.deletedAt) throw fail('conflict', 'conversation.errors.chatDeleted', { id: chat.id })
  return hub.announce(chat.id)
}

export async function updateChat(hub: Hub, chatId: string, choices: Choices): Promise<Chat> {
  const chosen = await checked(hub, choices)
  const before = contextChoicesOf(hub, chatId)
  const { ending, context } = hub.store.chats.update(chatId, chosen)
  if (chosen.cwd) prepareUndo(hub, chatId, chosen.cwd)
  if ((ending ?? context) && contextChoicesOf(hub, chatId) !== before) refreshMeter(hub, chatId)
  return hub.announce(chatId)
}

/** Only the window shows the meter. Nobody waits for it, since measuring may have to start the chat's MCP servers. */
function refreshMeter(hub: Hub, chatId: string): void {
  const { watching, closing, log } = hub.deps
  if (watching) measureAgain(hub, chatId).catch((error) => closing.aborted || log.error('Measuring failed', error))
}

/** What a measurement of the context depends on, as one text to compare. */
function contextChoicesOf({ store }: Hub, chatId: string): string {
  const chat = store.chats.find(chatId)
  return JSON.stringify([chat?.model, chat?.agentId, chat?.cwd, chat?.deletedAt])
}

/** In the window, a folder's first snapshot is taken while the user is still typing. */
function prepareUndo({ deps }: Hub, chatId: string, folder: string): void {
  if (!deps.watching) return
  deps.checkpoints
    .prepare(chatId, [realPathOf(folder)])
    .catch((error) => deps.closing.aborted || deps.log.error('A snapshot failed', error))
}

async function checked(
  { deps }: Hub,
  { title, pinned, private: isPrivate, agentId, cwd, model, effort }: Choices,
): Promise<Partial<StoredChat>> {
  return {
    ...(title !== undefined && { title, provisionalTitle: undefined }),
    ...(pinned !== undefined && { pinned }),
    ...(isPrivate !== undefined && { private: isPrivate || undefined }),
    ...(agentId !== undefined && { agentId: (await deps.agents.current(agentId)).id }),
    ...(cwd !== undefined && {
      cwd: cwd === null ? undefined : requireFolder(resolve(deps.cwd ?? deps.userHome, cwd)),
    }),
    ...(model !== undefined && { model: model ?? undefined }),
    ...(effort !== undefined && { effort: effort ?? undefined }),
  }
}

export async function deleteChat(hub: Hub, chatId: string): Promise<void> {
  await stopRun(hub, chatId)
  for (const id of setDeletedAt(hub, chatId, Date.now())) hub.deps.events.emit('chats.deleted', { chatId: id })
}

export function restoreChat(hub: Hub, chatId: string): Chat {
  setDeletedAt(hub, chatId, undefined)
  return hub.announce(chatId)
}

/** A chat's subagents go and come back with it. Gives the ids of them all. */
function setDeletedAt({ store: { chats, atomically } }: Hub, chatId: string, deletedAt: number | undefined): string[] {
  const ids = [chatId, ...chats.childrenOf(chatId).map(({ id }) => id)]
  return atomically(() => ids.map((id) => chats.update(id, { deletedAt }).id))
}

export function saveDraft(hub: Hub, chatId: string, draft: Draft): void {
  const { unsent, attachments, atomically } = hub.store
  const before = atomically(() => {
    const replaced = unsent.draft(chatId)
    unsent.saveDraft(chatId, draft)
    attachments.discard(replaced.attachments.map(({ id }) => id))
    return replaced
  })
  // A chat that holds nothing else joins or leaves the list with its draft.
  if (isEmpty(before) !== isEmpty(draft)) hub.announce(chatId)
}

export async function attach(
  { deps, store }: Hub,
  chatId: string,
  name: string,
  bytes: Uint8Array,
): Promise<Attachment> {
  if (bytes.byteLength > MAX_ATTACHMENT_BYTES) {
    throw fail('invalid', 'conversation.errors.attachmentTooLarge', { name, megabytes: MAX_ATTACHMENT_BYTES / 2 ** 20 })
  }
  const [document] = await Promise.all([deps.tools.readAttachment(name, bytes), deps.secrets.unlock()])
  const content = 'text' in document ? { text: deps.secrets.redactFor(chatId, document.text) } : document
  const size = 'image' in content ? Buffer.byteLength(content.image.base64, 'base64') : bytes.byteLength
  return store.attachments.add(chatId, { name, size }, content, 'pages' in document ? document.pages : [])
}

export function pinMessage(hub: Hub, chatId: string, messageId: number, pinned: boolean): void {
  const { messages } = hub.store
  const { role } = messages.get(chatId, messageId).message
  if (role !== 'user' && role !== 'assistant') throw fail('invalid', 'conversation.errors.notPinnable')
  hub.announceMessage(chatId, messages.amend(chatId, messageId, { pinned }))
}

/** Each summary builds on the one before, so only the last can change. */
export async function amendSummary(
  hub: Hub,
  chatId: string,
  messageId: number,
  changes: { content: string; edited: true } | { undone: true },
): Promise<void> {
  const { contexts, messages } = hub.store
  whileHolding(hub, chatId, () => {
    if (contexts.summaryInForce(chatId)?.id !== messageId)
      throw fail('conflict', 'conversation.errors.notLatestSummary')
    messages.amend(chatId, messageId, changes)
  })
  await measureAgain(hub, chatId)
}

export async function switchBranch(hub: Hub, chatId: string, messageId: number): Promise<void> {
  const { messages, chats } = hub.store
  if (messages.get(chatId, messageId).inView) return
  whileHolding(hub, chatId, () => {
    messages.reveal(chatId, messageId)
    const [last] = messages.backwards(chatId)
    const isAnswered =
      last?.role === 'system' || (last?.role === 'assistant' && !last.incomplete && last.toolCalls.length === 0)
    chats.update(chatId, { running: false, ending: { reason: isAnswered ? 'done' : 'stopped' } })
  })
  await measureAgain(hub, chatId)
}

/** Measuring fails when no model is set up or the folder is gone, and the meter is then empty. */
async function measureAgain(hub: Hub, chatId: string): Promise<void> {
  const choices = contextChoicesOf(hub, chatId)
  const measured = await outcomeOf(() => measure(viewOf(hub, chatId, hub.deps.closing)))
  // A turn that has started meanwhile, or a later choice, brings newer figures.
  if (hub.deps.closing.aborted || hub.runs.has(chatId) || contextChoicesOf(hub, chatId) !== choices) return
  hub.store.chats.update(chatId, { context: measured.ok ? measured.value : undefined })
  hub.announce(chatId)
}
