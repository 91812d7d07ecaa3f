import type { Usage } from '../models/service.ts'
import type { ChatRows } from '../storage/chat-rows.ts'
import type { StoredMessage } from '../storage/stored-message.ts'

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, cachedTokens: 0 }

export function addUsage(total: Usage, more: Usage = NO_USAGE): Usage {
  const hasCost = total.cost !== undefined || more.cost !== undefined
  return {
    inputTokens: total.inputTokens + more.inputTokens,
    outputTokens: total.outputTokens + more.outputTokens,
    cachedTokens: total.cachedTokens + more.cachedTokens,
    ...(hasCost && { cost: (total.cost ?? 0) + (more.cost ?? 0) }),
  }
}

export function usageOf(messages: StoredMessage[], before: Usage = NO_USAGE): Usage {
  return messages.reduce((sum, message) => addUsage(sum, 'usage' in message ? message.usage : undefined), before)
}

/** A subagent's usage is its parent's too. */
export function addToTotals(chats: ChatRows, chatId: string, usage: Usage | undefined): void {
  const { totals, parent } = chats.get(chatId)
  chats.update(chatId, { totals: addUsage(totals, usage) })
  if (parent) addToTotals(chats, parent.chatId, usage)
}
