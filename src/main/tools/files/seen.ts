import { hash } from 'node:crypto'
import type { Database } from '../../sessions/database.ts'

/** Larger files can be read, but not changed by the file tools. */
export const MAX_EDIT_BYTES: number = 8 * 1024 * 1024

interface Sighting {
  chatId: string
  path: string
  content: Uint8Array | string
}

export function markSeen(db: Database, { chatId, path, content }: Sighting): void {
  db.prepare('INSERT OR REPLACE INTO seen_files VALUES (?, ?, ?)').run(chatId, path, hash('sha256', content))
}

export function hasBeenSeen(db: Database, chatId: string, path: string): boolean {
  return seenHash(db, chatId, path) !== undefined
}

export function hasChangedSinceSeen(db: Database, { chatId, path, content }: Sighting): boolean {
  const seen = seenHash(db, chatId, path)
  return seen !== undefined && seen !== hash('sha256', content)
}

function seenHash(db: Database, chatId: string, path: string): unknown {
  return db.prepare('SELECT sha256 FROM seen_files WHERE chat_id = ? AND path = ?').pluck().get(chatId, path)
}
