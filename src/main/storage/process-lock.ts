import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import Sqlite from 'better-sqlite3'
import { codeOf } from '../../shared/errors.ts'

/** Long enough to outlast another process's `isLocked`. */
const PATIENCE_MS = 40

/**
 * Takes a lock and returns what releases it, or nothing if it is held. The lock is an exclusive transaction on an
 * empty database, so the system releases it when its process dies.
 */
export function tryLock(file: string, patienceMs: number = PATIENCE_MS): (() => void) | undefined {
  const db = openWith(file, patienceMs, 'PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
  return db && (() => void db.close())
}

/** Like `tryLock`, but any number may hold it at once. They and `tryLock` keep each other out. */
export function tryShare(file: string): (() => void) | undefined {
  const db = openWith(file, 0, 'BEGIN; SELECT count(*) FROM sqlite_schema')
  return db && (() => void db.close())
}

export function isLocked(file: string): boolean {
  return !openWith(file, 0, 'PRAGMA schema_version')?.close()
}

function openWith(file: string, timeout: number, statement: string): Sqlite.Database | undefined {
  mkdirSync(dirname(file), { recursive: true })
  const db = new Sqlite(file, { timeout })
  try {
    return db.exec(statement)
  } catch (error) {
    db.close()
    if (codeOf(error) === 'SQLITE_BUSY') return undefined
    throw error
  }
}
