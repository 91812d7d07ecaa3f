import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { readdir, rm, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { gunzipSync } from 'node:zlib'
import { codeOf } from '../../shared/errors.ts'
import { redact } from '../text/redact.ts'
import type { Database } from './database.ts'

/** The search index is rewritten this many pages at a time, so that streams keep flowing. */
const MERGED_PAGES = 200
/** Rewriting a larger database would keep other writers waiting for seconds. */
const MAX_VACUUMED_BYTES = 64 * 2 ** 20

/** Files beside the database, which say that a step is still to do and outlast a kill. */
const dueFile = (db: Database, step: 'erase' | 'vacuum'): string => `${db.name}.${step}-due`

/** Call before deleting what must leave no trace. */
export function markForErasing(db: Database): void {
  writeFileSync(dueFile(db, 'erase'), '')
}

/** SQLite keeps what was deleted in the search index, in the slack of its pages and in its log. This removes it. */
export async function eraseDeleted(db: Database): Promise<void> {
  if (!existsSync(dueFile(db, 'erase'))) return
  const merge = db.prepare("INSERT INTO message_search (message_search, rank) VALUES ('merge', ?)")
  const changes = db.prepare<[], number>('SELECT total_changes()').pluck()
  // A negative count starts a merge of the whole index, and a positive one goes on with it.
  for (let pages = -MERGED_PAGES; ; pages = MERGED_PAGES) {
    const before = changes.get() ?? 0
    merge.run(BigInt(pages))
    if ((changes.get() ?? 0) - before < 2) break
    await setImmediate()
  }
  if ((await stat(db.name)).size <= MAX_VACUUMED_BYTES) db.exec('VACUUM')
  else writeFileSync(dueFile(db, 'vacuum'), '')
  db.pragma('wal_checkpoint(TRUNCATE)')
  rmSync(dueFile(db, 'erase'), { force: true })
}

/** Closes the database. The last process to have it open first does the rewrite that `eraseDeleted` put off. */
export function closeErased(db: Database): void {
  try {
    if (!db.open || !existsSync(dueFile(db, 'vacuum'))) return
    // In this mode a write fails while any other connection is open.
    db.pragma('locking_mode = EXCLUSIVE')
    db.pragma('busy_timeout = 0')
    db.exec('BEGIN EXCLUSIVE; COMMIT; VACUUM')
    db.pragma('wal_checkpoint(TRUNCATE)')
    rmSync(dueFile(db, 'vacuum'))
  } catch (error) {
    if (codeOf(error) !== 'SQLITE_BUSY') throw error
  } finally {
    db.close()
  }
}

/** A migration leaves a copy of the database, which holds chats that have been deleted since. */
export async function removeMigrationCopies(db: Database, madeBefore: number): Promise<void> {
  const folder = dirname(db.name)
  for (const name of await readdir(folder)) {
    if (!name.startsWith(basename(db.name)) || !/\.format-\d+$/.test(name)) continue
    if ((await stat(join(folder, name))).mtimeMs < madeBefore) await rm(join(folder, name), { force: true })
  }
}

/** Takes these secrets out of a copy of the database, and with them all traces of what was deleted. */
export function eraseSecrets(copy: Database, secrets: string[]): void {
  copy.function('holds_secret', (gzip: Buffer | null) => {
    const bytes = gzip && gunzipSync(gzip)
    return Number(secrets.some((secret) => bytes?.includes(secret)))
  })
  // Undoing such an edit would write the mark into the file.
  copy.exec('DELETE FROM file_edits WHERE holds_secret(gzip_before) OR holds_secret(gzip_after)')

  copy.function('redacted', (text: string) => redact(text, secrets))
  const columns = copy.prepare<[], { table: string; column: string }>(
    `SELECT tables.name AS "table", columns.name AS "column"
     FROM pragma_table_list AS tables, pragma_table_info(tables.name) AS columns
     WHERE tables.type = 'table' AND tables.strict AND columns.type = 'TEXT' AND NOT columns.pk`,
  )
  const changed = columns.all().filter(({ table, column }) => {
    const holdsOne = `EXISTS (SELECT 1 FROM json_each(?) AS secret WHERE instr("${table}"."${column}", secret.value))`
    const update = copy.prepare(`UPDATE "${table}" SET "${column}" = redacted("${column}") WHERE ${holdsOne}`)
    return update.run(JSON.stringify(secrets)).changes > 0
  })
  if (changed.some(({ table }) => ['messages', 'attachments'].includes(table))) {
    // It is built again by the first search.
    copy.exec("INSERT INTO message_search (message_search) VALUES ('delete-all')")
    copy.exec('UPDATE message_search_progress SET indexed_through = 0')
  } else {
    copy.exec("INSERT INTO message_search (message_search) VALUES ('optimize')")
  }
  copy.exec('VACUUM')
}
