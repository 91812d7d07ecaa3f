import { existsSync } from 'node:fs'
import Sqlite from 'better-sqlite3'
import { codeOf, fail, messageOf } from '../../shared/errors.ts'
import { MIGRATIONS } from './migrations/index.ts'

export type Database = Sqlite.Database

/** How long a write waits for another process's transaction. */
const BUSY_TIMEOUT_MS = 15_000

/** Opens `prentice.db` at the current format. A damaged or newer file is refused and left as it is. */
export function openDatabase(file: string, migrations: readonly string[] = MIGRATIONS): Database {
  const db = new Sqlite(file, { timeout: BUSY_TIMEOUT_MS })
  try {
    const found = formatOf(db)
    if (found > migrations.length)
      throw fail('conflict', 'system.databaseNewer', { file, found, known: migrations.length })
    db.pragma('journal_mode = WAL')
    db.pragma('foreign_keys = ON')
    if (found < migrations.length) migrate(db, migrations)
    return db
  } catch (error) {
    db.close()
    const isDamaged = /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '')
    throw isDamaged ? fail('failed', 'system.databaseDamaged', { file, cause: messageOf(error) }) : error
  }
}

function formatOf(db: Database): number {
  return db.pragma('user_version', { simple: true }) as number
}

function migrate(db: Database, migrations: readonly string[]): void {
  const copy = `${db.name}.format-${formatOf(db)}`
  if (formatOf(db) > 0 && !existsSync(copy)) db.prepare('VACUUM INTO ?').run(copy)
  db.transaction(() => {
    // Read again under the lock: another process may have migrated meanwhile.
    for (const migration of migrations.slice(formatOf(db))) db.exec(migration)
    db.pragma(`user_version = ${migrations.length}`)
  }).immediate()
}
