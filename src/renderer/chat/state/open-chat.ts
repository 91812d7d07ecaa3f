import { createContext, use } from 'react'
import { useStore } from 'zustand'
import { outcomeOf, PrenticeError } from '../../../shared/errors.ts'
import { api, onEvent } from '../../lib/api.ts'
import { firstWords } from '../../lib/start-chat.ts'
import { attempt } from '../../lib/use-action.ts'
import type { DraftKeeper } from './draft.ts'
import { leaseDraft } from './draft-lease.ts'
import { type FollowedChat, followChat } from './follow-chat.ts'
import type { Hit, View } from './view.ts'

type ChatChange = Omit<Parameters<typeof api.chats.update>[0], 'chatId'>

/** The chat on the screen. Once it is closed, only its draft may still be at work. */
export interface OpenChat extends FollowedChat {
  chatId: string
  draft: DraftKeeper
  /** A new chat is stored only once something is put in it. */
  ensure(): Promise<unknown>
  /** These show their own failures. */
  change(change: ChatChange): Promise<unknown>
  command(text: string): Promise<unknown>
  stop(): Promise<unknown>
}

export async function openChat(chatId: string, options: { isNew: boolean; hit: Hit }): Promise<OpenChat> {
  const followed = followChat(chatId)
  const lease = leaseDraft(chatId)
  const loading = [api.chats.get({ chatId }).then(followed.setChat), followed.open(options.hit)]
  const loaded = await outcomeOf(() => Promise.all(loading))
  if (!loaded.ok && !(options.isNew && loaded.failure.kind === 'not-found')) {
    followed.close()
    void attempt(lease.release)
    throw new PrenticeError(loaded.failure)
  }

  const stored = (): View['chat'] => followed.store.getState().chat
  const ensure = async (): Promise<unknown> => stored() ?? followed.setChat(await api.chats.create({ id: chatId }))
  const { text = '', attachments = [] } = stored()?.draft ?? {}
  const offered = followed.store.getState().messages.length === 0 ? firstWords.get(chatId) : undefined
  const draft = lease.keeper({ text: text || (offered ?? ''), attachments }, ensure)
  const saveDraft = (): void => void attempt(draft.save)
  window.addEventListener('beforeunload', saveDraft)
  const stopWatching = onEvent('chats.ended', (ended) => {
    if (ended.chatId === chatId && ended.ending.reason === 'failed') void attempt(draft.recoverCommand)
  })

  return {
    ...followed,
    chatId,
    draft,
    ensure,
    change: (change) => attempt(() => ensure().then(() => api.chats.update({ chatId, ...change }))),
    command: (text) =>
      attempt(async () => {
        await ensure()
        await api.chats.send({ chatId, text })
        // Sending clears the stored draft.
        draft.change({})
      }),
    stop: () =>
      attempt(async () => {
        const queue = stored()?.queue ?? []
        await api.chats.stop({ chatId })
        for (const queued of queue.toReversed()) draft.takeBack(queued)
        if (queue.length === 0) await draft.recoverCommand()
      }),
    close() {
      followed.close()
      stopWatching()
      window.removeEventListener('beforeunload', saveDraft)
      void attempt(lease.release)
    },
  }
}

export const OpenChatContext = createContext<OpenChat | undefined>(undefined)

export function useOpenChat(): OpenChat {
  const open = use(OpenChatContext)
  if (!open) throw new Error('No chat is open here.')
  return open
}

export function useView<Part>(select: (view: View) => Part): Part {
  return useStore(useOpenChat().store, select)
}
