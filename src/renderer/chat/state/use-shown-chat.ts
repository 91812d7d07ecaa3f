import { useEffect, useState } from 'react'
import { type Failure, outcomeOf } from '../../../shared/errors.ts'
import { useEvent } from '../../lib/api.ts'
import { setPlace, useNavigation, usePlace } from '../../lib/navigation.ts'
import { attempt } from '../../lib/use-action.ts'
import { useLeftOff } from './left-off.ts'
import { retireNewChat, useNewChat, useShownChatId } from './new-chat.ts'
import { type OpenChat, openChat } from './open-chat.ts'

export interface ShownChat {
  /** The chat before stays until the next one is ready, so that nothing flashes. */
  open?: OpenChat
  failure?: Failure
  leaving: boolean
}

/** Opens the chat that the navigation points to, at the message that it names. */
export function useShownChat(): ShownChat {
  const chatId = useShownChatId()
  const { messageId, match } = usePlace('chats')
  const [shown, setShown] = useState<{ chatId: string; open?: OpenChat; failure?: Failure }>()
  const open = shown?.chatId === chatId ? shown.open : undefined

  useEffect(() => {
    let wanted = true
    const place = useNavigation.getState().places.chats
    const hit = place.messageId === undefined ? (useLeftOff.getState()[chatId] ?? {}) : place
    const opening = outcomeOf(() => openChat(chatId, { isNew: chatId === useNewChat.getState().id, hit }))
    void opening.then((outcome) => {
      if (!wanted) return
      if (outcome.ok && outcome.value.store.getState().messages.length > 0) retireNewChat(chatId)
      if (outcome.ok) setShown({ chatId, open: outcome.value })
      else if (outcome.failure.kind === 'not-found') setPlace('chats', {})
      else setShown({ chatId, failure: outcome.failure })
    })
    return () => {
      wanted = false
      void opening.then((outcome) => outcome.ok && outcome.value.close())
    }
  }, [chatId])

  // A jump is made once: coming back to the chat shows where it was left.
  useEffect(() => {
    if (!open || messageId === undefined) return
    const { opening } = open.store.getState()
    const isThere =
      opening.count === 1 && opening.messageId === messageId && opening.match === match && opening.depth === undefined
    if (!isThere) void attempt(() => open.open({ messageId, match }))
    setPlace('chats', { chatId: open.chatId })
  }, [open, messageId, match])

  useEvent('chats.deleted', (deleted) => {
    retireNewChat(deleted.chatId)
    if (deleted.chatId === chatId) setPlace('chats', {})
  })

  return { open: shown?.open, failure: shown?.failure, leaving: shown?.chatId !== chatId }
}
