import { statSync } from 'node:fs'
import { fail } from '../../../shared/errors.ts'
import { isSummary, type NewMessage } from '../../storage/stored-message.ts'
import { type Conversation, openConversation } from '../context/conversation.ts'
import { type TranscriptWriter, Transcript, inMemoryWriter } from '../context/transcript.ts'
import type { Hub } from '../hub.ts'
import { addToTotals } from '../usage.ts'
import type { Run } from './run.ts'

export function requireFolder(folder: string): string {
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder
  throw fail('not-found', 'common.errors.noSuchFolder', { folder })
}

/** A stored chat's conversation, for reading only: whatever is added to its transcript is forgotten. */
export function viewOf(hub: Hub, chatId: string, signal: AbortSignal = new AbortController().signal): Conversation {
  return open(hub, chatId, inMemoryWriter(), signal)
}

/** A stored chat's conversation, in which each added message is stored and announced at once. */
export function conversationOf(hub: Hub, run: Run): Conversation {
  const { deps, store } = hub
  const { chatId } = run

  function updateChatFor(message: NewMessage): void {
    const { agentId, context } = store.chats.get(chatId)
    const loaded = message.skillState?.at(-1)
    if (loaded && !loaded.dropped) store.chats.noteSkillUse(agentId, loaded.name)
    if ('usage' in message && message.usage) addToTotals(store.chats, chatId, message.usage)
    store.chats.update(chatId, { calibration: conversation.calibration, context: run.context ?? context })
  }

  const writer: TranscriptWriter = {
    append(message) {
      const stored = store.atomically(() => {
        if ('usage' in message || message.skillState) updateChatFor(message)
        if (message.role === 'system' && message.kind === 'summary') store.messages.deleteTemporary(chatId)
        return store.messages.append(chatId, message)
      })
      run.added.push(stored)
      hub.announceMessage(chatId, stored)
      if (stored.role === 'assistant') run.live.enter('thinking')
      if (stored.role === 'tool' && stored.kind === 'todos') hub.announce(chatId)
      if (isSummary(stored)) {
        deps.events.emit('chats.reset', { chatId })
        hub.announce(chatId)
      }
      return stored
    },
    amend(id, changes) {
      const amended = store.messages.amend(chatId, id, changes)
      // Of all that a turn amends, only this shows.
      if ('attachments' in changes) hub.announceMessage(chatId, amended)
    },
    reload: () => store.contexts.load(chatId),
  }
  const conversation = open(hub, chatId, writer, run.controller.signal)
  return conversation
}

function open(
  { deps, store, scratchDir }: Hub,
  chatId: string,
  writer: TranscriptWriter,
  signal: AbortSignal,
): Conversation {
  const chat = store.chats.get(chatId)
  const parentId = chat.parent?.chatId
  const scratch = scratchDir(parentId ?? chatId)
  return openConversation({
    deps,
    store,
    chatId,
    signal,
    addToTotals: (usage) => store.atomically(() => addToTotals(store.chats, chatId, usage)),
    transcript: new Transcript(store.contexts.load(chatId), writer),
    folder: chat.cwd === undefined ? scratch : requireFolder(chat.cwd),
    scratchDir: scratch,
    parentId,
    role: chat.role,
    withoutServers: chat.role?.withoutServers,
    recentSkills: chat.recentSkills,
    calibration: chat.calibration,
    agent: () => deps.agents.current(store.chats.get(chatId).agentId),
    model: () => store.chats.get(chatId).model,
    effort: () => store.chats.get(chatId).effort,
  })
}
