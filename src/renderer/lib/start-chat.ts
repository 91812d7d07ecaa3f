import { api } from './api.ts'
import { go } from './navigation.ts'

/** By chat. They are not stored until the user types on, so a chat that is abandoned leaves nothing in the list. */
export const firstWords = new Map<string, string>()

/** Opens a new chat with the first words of a message typed, for the user to finish. */
export async function startChatWith(text: string, where: { agentId?: string; cwd?: string } = {}): Promise<void> {
  const { id: chatId } = await api.chats.create(where)
  firstWords.set(chatId, text)
  go('chats', { chatId })
}
