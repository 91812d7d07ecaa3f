import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { useNavigation } from '../../lib/navigation.ts'

const freshId = (): string => crypto.randomUUID().slice(-12)

/** The id of the chat that New Chat shows. It stays, with its draft, until the chat has a message. */
export const useNewChat = create<{ id: string }>()(persist(() => ({ id: freshId() }), { name: 'new-chat' }))

/** The new chat has become an ordinary one. */
export function retireNewChat(chatId: string): void {
  if (useNewChat.getState().id !== chatId) return
  useNavigation.setState(({ places }) => ({ places: places.chats.chatId ? places : { ...places, chats: { chatId } } }))
  useNewChat.setState({ id: freshId() })
}

export function useShownChatId(): string {
  const newId = useNewChat(({ id }) => id)
  return useNavigation(({ places }) => places.chats.chatId) ?? newId
}
