import { renameSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import Sqlite from 'better-sqlite3'
import { codeOf, fail, messageOf } from '../../shared/errors.ts'
import { whyUnwritable } from '../base/disk-errors.ts'
import { MIGRATIONS } from './migrations/index.ts'

/** An interface, so that declaration files can name it. */
export interface Database extends Sqlite.Database {}

/** How long a write waits for another process's transaction. */
const BUSY_TIMEOUT_MS = 15_000
/** SQLite's own page cache is small, since the system caches the file anyway and can give that memory back. */
const CACHE_KB = 1500

/** Opens `prentice.db` at the current format. A damaged or newer file is refused and left as it is. */
export function openDatabase(file: string, migrations: readonly string[] = MIGRATIONS): Database {
  let db: Database | undefined
  try {
    db = new Sqlite(file, { timeout: BUSY_TIMEOUT_MS })
    const found = knownFormatOf(db, migrations)
    switchToWal(db)
    if (found < migrations.length) migrate(db, migrations)
    db.pragma('foreign_keys = ON')
    // A deleted chat must not stay behind in the file's free pages.
    db.pragma('secure_delete = ON')
    db.pragma(`cache_size = -${CACHE_KB}`)
    return db
  } catch (error) {
    db?.close()
    const isDamaged = /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '')
    throw isDamaged
      ? fail('failed', 'system.databaseDamaged', { file, cause: messageOf(error) })
      : (whyUnwritable(dirname(file)) ?? error)
  }
}

function knownFormatOf(db: Database, { length: known }: readonly string[]): number {
  const found = db.pragma('user_version', { simple: true }) as number
  if (found > known) throw fail('conflict', 'system.databaseNewer', { file: db.name, found, known })
  return found
}

/** When two processes switch a new file to WAL mode at once, SQLite fails one of them without waiting. */
function switchToWal(db: Database): void {
  for (const deadline = Date.now() + BUSY_TIMEOUT_MS; ; ) {
    try {
      return void db.pragma('journal_mode = WAL')
    } catch (error) {
      if (codeOf(error) !== 'SQLITE_BUSY' || Date.now() > deadline) throw error
    }
  }
}

function migrate(db: Database, migrations: readonly string[]): void {
  // A table is reshaped by copying and dropping it, which would otherwise delete every row that refers to it.
  db.pragma('foreign_keys = OFF')
  db.transaction(() => {
    // Read again under the lock: another process may have migrated meanwhile.
    const found = knownFormatOf(db, migrations)
    if (found > 0 && found < migrations.length) copy(db.name, `${db.name}.format-${found}`)
    for (const migration of migrations.slice(found)) db.exec(migration)
    db.pragma(`user_version = ${migrations.length}`)
  }).immediate()
}

function copy(file: string, to: string): void {
  const partial = `${to}.partial`
  rmSync(partial, { force: true })
  const reader = new Sqlite(file, { readonly: true })
  try {
    reader.prepare('VACUUM INTO ?').run(partial)
  } finally {
    reader.close()
  }
  renameSync(partial, to)
}
