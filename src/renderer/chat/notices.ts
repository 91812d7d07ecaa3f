import { useEffect, useRef } from 'react'
import { useTranslation } from 'react-i18next'
import { api, useEvent } from '../lib/api.ts'
import { useSay } from '../lib/language.ts'
import { go, useNavigation } from '../lib/navigation.ts'
import { createPersisted } from '../lib/persisted.ts'
import { attempt } from '../lib/use-action.ts'
import { dismissToast, toast } from '../ui/toast.tsx'
import { titleOf } from './list/chat-actions.ts'
import { retireNewChat, useShownChatId } from './state/new-chat.ts'

declare global {
  interface Document {
    ariaNotify(announcement: string): void
  }
}

/** The chats that finished out of sight and have not been opened since. */
export const useUnread = createPersisted<Record<string, 'unread' | 'failed' | undefined>>('unread-chats', {})

/** Tells the user what happens in chats that they are not looking at, whichever screen is shown. */
export function ChatNotices(): null {
  const { t } = useTranslation()
  const say = useSay()
  const shownId = useShownChatId()
  const visibleId = useNavigation(({ screen }) => (screen === 'chats' ? shownId : undefined))
  const asking = useRef(new Set<string>())

  useEffect(() => {
    if (visibleId) useUnread.setState({ [visibleId]: undefined })
    dismissToast(`chat ${visibleId}`)
  }, [visibleId])

  function tell(chatId: string, title: string, body: string, tone?: 'danger'): void {
    if (!document.hasFocus()) void attempt(() => api.desktop.notify({ chatId, title, body }))
    // The transcript itself is silent to screen readers, or they would read out every delta.
    if (chatId === visibleId) return document.ariaNotify(body)
    const open = { label: t('common.open'), run: () => go('chats', { chatId }) }
    toast(t('chat.notices.about', { title, body }), { id: `chat ${chatId}`, tone, action: open })
  }

  useEvent('chats.message', ({ chatId }) => retireNewChat(chatId))
  useEvent('chats.changed', (chat) => {
    // A routine gives its own notices, with or without a window.
    if (chat.activity !== 'asking' || chat.origin?.kind === 'routine') asking.current.delete(chat.id)
    else if (!asking.current.has(chat.id)) {
      asking.current.add(chat.id)
      tell(chat.id, titleOf(chat, t), t('chat.list.states.asking'))
    }
  })
  useEvent('chats.ended', ({ chatId, ending, ...chat }) => {
    if (ending.reason === 'stopped' || chat.parentId) return
    const isRoutine = chat.origin.kind === 'routine'
    const news = ending.reason === 'failed' ? 'failed' : isRoutine ? undefined : 'unread'
    if (news && chatId !== visibleId) useUnread.setState({ [chatId]: news })
    if (isRoutine) return
    if (ending.reason === 'failed') tell(chatId, titleOf(chat, t), say(ending.failure), 'danger')
    else tell(chatId, titleOf(chat, t), t(`chat.endings.${ending.reason}`))
  })
  useEvent('routines.notice', ({ chatId, title, body }) => {
    if (chatId && chatId === visibleId) return
    if (chatId) useUnread.setState((chats) => ({ [chatId]: chats[chatId] ?? 'unread' }))
    const open = { label: t('common.open'), run: () => (chatId ? go('chats', { chatId }) : go('routines')) }
    toast(t('chat.notices.about', { title, body }), { id: `chat ${chatId ?? title}`, action: open })
  })
  useEvent('skills.changed', ({ notice }) => {
    // The Skills screen shows the change itself.
    if (notice && useNavigation.getState().screen !== 'skills') toast(say(notice), { id: 'skills.changed' })
  })
  return null
}
