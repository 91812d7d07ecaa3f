import type { MessagePlace } from '../../shared/message-links.ts'
import { api } from './api.ts'
import { go } from './navigation.ts'
import { attempt } from './use-action.ts'

/** Follows a link to a message. If that is gone, or the model made it up, the user is told and stays where they are. */
export function openMessage({ chatId: given, messageId }: MessagePlace): void {
  void attempt(async () => {
    const { id: chatId } = await api.chats.get({ chatId: given })
    if (messageId !== undefined) await api.chats.passage({ chatId, messageId })
    go('chats', { chatId, messageId })
  })
}
