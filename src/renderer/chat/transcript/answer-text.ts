import { joinContinued } from '../../../shared/continued-replies.ts'
import type { Message, Reply } from '../../../shared/contract/chats.ts'
import { api } from '../../lib/api.ts'
import { wholeText } from './long-text.tsx'

const PAGE = 200

/** All that the agent wrote from the user's message up to this reply, which may start on a page that is not loaded. */
export async function answerText(chatId: string, last: Reply): Promise<string> {
  const answer: Message[] = [last]
  for (let goesBack = true; goesBack; ) {
    const { messages, hasOlder } = await api.chats.messages({ chatId, before: answer[0]?.id, limit: PAGE })
    const request = messages.findLastIndex(({ role }) => role === 'user')
    answer.unshift(...messages.slice(request + 1))
    goesBack = hasOlder && request < 0
  }
  const whole = await Promise.all(
    answer.map(async (message) =>
      message.role === 'assistant' ? { ...message, content: await wholeText(chatId, message) } : message,
    ),
  )
  return joinContinued(whole)
    .flatMap(({ role, content }) => (role === 'assistant' && content.trim() ? content : []))
    .join('\n\n')
}
