import { sha256 } from '../../base/sha256.ts'
import type { Database } from '../../storage/database.ts'

/** Larger files can be read, but not changed by the file tools. */
export const MAX_EDIT_BYTES: number = 8 * 1024 * 1024

/** A file as a chat last read or wrote it. */
export interface Seen {
  hash: string
  /** How many lines from the top it has read. Missing if that is all of them. */
  lines?: number
}

export function markSeen(db: Database, chatId: string, path: string, { hash, lines }: Seen): void {
  const stored = lines === undefined ? hash : `${hash} ${lines}`
  db.prepare('INSERT OR REPLACE INTO seen_files VALUES (?, ?, ?)').run(chatId, path, stored)
}

export function seenOf(db: Database, chatId: string, path: string): Seen | undefined {
  const select = db.prepare<[string, string], string>('SELECT sha256 FROM seen_files WHERE chat_id = ? AND path = ?')
  const [hash, lines] = select.pluck().get(chatId, path)?.split(' ') ?? []
  return hash ? { hash, lines: lines === undefined ? undefined : Number(lines) } : undefined
}

/** Notes that lines `first` to `last` were read. A long file is read whole once its parts have been, in order. */
export async function markRead(
  db: Database,
  chatId: string,
  { path, bytes }: { path: string; bytes: Buffer },
  { first, last, isEnd }: { first: number; last: number; isEnd: boolean },
): Promise<void> {
  const hash = await sha256(bytes)
  const seen = seenOf(db, chatId, path)
  const known = seen?.hash === hash ? seen.lines : 0
  if (known === undefined) return
  const lines = first > known + 1 ? known : isEnd ? undefined : Math.max(known, last)
  markSeen(db, chatId, path, { hash, lines })
}
