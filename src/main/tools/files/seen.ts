import crypto from 'node:crypto'
import type { Database } from '../../storage/database.ts'

/** Larger files can be read, but not changed by the file tools. */
export const MAX_EDIT_BYTES: number = 8 * 1024 * 1024

/** Below this, hashing takes less time than loading what does it off the thread. */
const SMALL_BYTES = 1024 * 1024

export async function sha256(content: Buffer): Promise<string> {
  if (content.length < SMALL_BYTES) return crypto.hash('sha256', content)
  return Buffer.from(await crypto.subtle.digest('SHA-256', content as Buffer<ArrayBuffer>)).toString('hex')
}

export async function markSeen(db: Database, chatId: string, path: string, content: Buffer): Promise<void> {
  const hash = await sha256(content)
  db.prepare('INSERT OR REPLACE INTO seen_files VALUES (?, ?, ?)').run(chatId, path, hash)
}

/** Of the file as this chat last read or wrote it. */
export function seenHashOf(db: Database, chatId: string, path: string): string | undefined {
  const select = db.prepare<[string, string], string>('SELECT sha256 FROM seen_files WHERE chat_id = ? AND path = ?')
  return select.pluck().get(chatId, path)
}
