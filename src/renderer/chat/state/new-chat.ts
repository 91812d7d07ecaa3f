import { setPlace, useNavigation } from '../../lib/navigation.ts'
import { createPersisted } from '../../lib/persisted.ts'

const freshId = (): string => crypto.randomUUID().slice(-12)

/** The id of the chat that New Chat shows. It stays, with its draft, until the chat has a message. */
export const useNewChat = createPersisted('new-chat', { id: freshId() })

/** The new chat has become an ordinary one. */
export function retireNewChat(chatId: string): void {
  if (useNewChat.getState().id !== chatId) return
  if (!useNavigation.getState().places.chats.chatId) setPlace('chats', { chatId })
  useNewChat.setState({ id: freshId() })
}

export function useShownChatId(): string {
  const newId = useNewChat(({ id }) => id)
  return useNavigation(({ places }) => places.chats.chatId) ?? newId
}
