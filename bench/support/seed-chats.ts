import { mkdirSync } from 'node:fs'
import { homeAt } from '../../src/main/base/home.ts'
import { openDatabase } from '../../src/main/storage/database.ts'
import { createChatStore } from '../../src/main/storage/store.ts'

export interface SeededChat {
  /** Also its title. */
  id: string
  messages: number
  /** When all of it was said. By default, now. */
  time?: number
  textOf(index: number): string
}

/** Stores chats of alternating requests and replies in one transaction, and indexes them. The last is the newest. */
export async function seedChats(home: string, chats: SeededChat[]): Promise<void> {
  mkdirSync(home, { recursive: true })
  const db = openDatabase(homeAt(home).database)
  db.pragma('synchronous = OFF')
  db.pragma('cache_size = -500000')
  const store = createChatStore(db)
  const reply = {
    role: 'assistant' as const,
    toolCalls: [],
    skills: [],
    agentCommit: '0'.repeat(40),
    model: { provider: 'env', model: 'scripted' },
  }
  store.atomically(() => {
    for (const { id, messages, time, textOf } of chats) {
      store.chats.insert({ id, agentId: 'default' })
      for (let index = 0; index < messages; index++) {
        const content = textOf(index)
        store.messages.append(id, index % 2 ? { ...reply, content } : { role: 'user', content })
      }
      store.chats.update(id, { title: id, updatedAt: time ?? Date.now() })
      if (time === undefined) continue
      db.prepare('UPDATE chats SET created_at = ? WHERE id = ?').run(time, id)
      db.prepare('UPDATE messages SET created_at = ? WHERE chat_id = ?').run(time, id)
    }
  })
  await store.search.catchUp()
  db.close()
}
