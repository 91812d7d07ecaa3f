import type { Rule } from '../../../shared/contract/tools.ts'
import type { ToolsDeps } from '../deps.ts'

/**
 * What the user allowed "for this chat". A grant holds only in the working folder where it was given, which is its
 * `folder`. Without one, that is the chat's scratch folder.
 */
export interface ChatGrants {
  of(chatId: string): Rule[]
  add(chatId: string, rule: Rule): void
  withdraw(chatId: string, rule: Rule): void
}

export function createChatGrants(deps: Pick<ToolsDeps, 'db' | 'events'>): ChatGrants {
  const changing =
    (sql: string) =>
    (chatId: string, { kind, value, folder }: Rule): void => {
      deps.db.prepare(sql).run(chatId, JSON.stringify({ kind, value, folder }))
      deps.events.emit('tools.grantsChanged', { chatId })
    }
  return {
    of(chatId) {
      const stored = deps.db.prepare('SELECT rule FROM chat_grants WHERE chat_id = ?').pluck().all(chatId)
      return stored.map((json) => JSON.parse(json as string) as Rule)
    },
    add: changing('INSERT OR IGNORE INTO chat_grants VALUES (?, ?)'),
    withdraw: changing('DELETE FROM chat_grants WHERE chat_id = ? AND rule = ?'),
  }
}
