import { api } from './api.ts'
import { go } from './navigation.ts'

/** Opens a new chat with the first words of a message typed, for the user to finish. */
export async function startChatWith(text: string, where: { agentId?: string; cwd?: string } = {}): Promise<void> {
  const { id: chatId } = await api.chats.create(where)
  await api.chats.saveDraft({ chatId, text })
  go('chats', { chatId })
}
