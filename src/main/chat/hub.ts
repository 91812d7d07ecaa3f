import { join } from 'node:path'
import type { Chat, ChatSummary, Message } from '../../shared/contract/chats.ts'
import type { StoredChat } from '../storage/chat-rows.ts'
import { isLocked } from '../storage/process-lock.ts'
import { type ChatStore, createChatStore } from '../storage/store.ts'
import type { NewMessage, StoredMessage } from '../storage/stored-message.ts'
import type { ChatDeps } from './deps.ts'
import type { Run } from './running/run.ts'
import { steers } from './running/steering.ts'

/** The stored chats together with the turns that this process is running in them. */
export interface Hub {
  deps: ChatDeps
  store: ChatStore
  /** The turn under way in each chat. */
  runs: Map<string, Run>
  /** The turns whose messages are still queued. */
  waiting: Set<Run>
  lockFile(chatId: string): string
  scratchDir(chatId: string): string
  summarise(chat: StoredChat): ChatSummary
  describe(chatId: string): Chat
  /** Tells this process's listeners how the chat is now, and returns that. */
  announce(chatId: string): Chat
  announceMessage(chatId: string, message: StoredMessage): Message
  /** Adds a message outside any turn's transcript, and announces it. */
  post(chatId: string, message: NewMessage): Message
}

export function createHub(deps: ChatDeps): Hub {
  const store = createChatStore(deps.db)
  const runs = new Map<string, Run>()
  const waiting = new Set<Run>()
  const lockFile = (chatId: string) => join(deps.home.root, 'locks', 'chats', chatId)
  const scratchDir = (chatId: string) => join(deps.home.workspaces, chatId)

  function activityOf({ id, running }: StoredChat): ChatSummary['activity'] {
    const run = runs.get(id)
    if (run) return run.live.turn.question || run.live.turn.form ? 'asking' : 'running'
    return running && isLocked(lockFile(id)) ? 'elsewhere' : 'idle'
  }

  function summarise(chat: StoredChat): ChatSummary {
    const { id, title, agentId, pinned, createdAt, updatedAt } = chat
    return {
      id,
      title,
      agentId,
      parentId: chat.parent?.chatId,
      pinned,
      createdAt,
      updatedAt,
      private: chat.private,
      activity: activityOf(chat),
    }
  }

  function describe(chatId: string): Chat {
    const chat = store.chats.get(chatId)
    const { id, cwd, model, effort, context, totals } = chat
    const summary = summarise(chat)
    const run = runs.get(id)
    const ending = chat.running ? ({ reason: 'interrupted' } as const) : chat.ending
    return {
      ...summary,
      cwd,
      model,
      effort,
      context: run?.context ?? context,
      totals,
      scratchDir: scratchDir(chat.parent?.chatId ?? id),
      draft: store.unsent.draft(id),
      queue: store.unsent
        .queue(id)
        .filter((queued) => queued.id !== run?.queuedId)
        .map((queued) => (run && steers(waiting, run, queued) ? { ...queued, steers: true } : queued)),
      todos: store.contexts.todos(id),
      ending: summary.activity === 'idle' ? ending : undefined,
      origin: run?.origin,
      turn: run && structuredClone(run.live.turn),
      summaryId: store.contexts.summaryInForce(id)?.id,
    }
  }

  function announceMessage(chatId: string, stored: StoredMessage): Message {
    const message = store.messages.forDisplay(chatId, stored)
    deps.events.emit('chats.message', { chatId, message })
    return message
  }

  return {
    deps,
    store,
    runs,
    waiting,
    lockFile,
    scratchDir,
    summarise,
    describe,
    announceMessage,
    announce(chatId) {
      const chat = describe(chatId)
      deps.events.emit('chats.changed', chat)
      return chat
    },
    post: (chatId, message) => announceMessage(chatId, store.messages.append(chatId, message)),
  }
}
