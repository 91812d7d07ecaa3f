import { existsSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { codeOf } from '../../../shared/errors.ts'
import { keyOf } from '../view/names.ts'
import type { Entry } from './entry.ts'
import type { Reading } from './read.ts'
import type { Walk } from './walk.ts'

/** Raise this whenever parsing, the search terms or the tables change: each format has a file of its own. */
const FORMAT = 1
const BUSY_TIMEOUT_MS = 3000
const PRUNED_AT_ONCE = 500

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS skills (
    id INTEGER PRIMARY KEY, root TEXT NOT NULL, folder TEXT NOT NULL, key TEXT NOT NULL, entry TEXT NOT NULL,
    UNIQUE (root, folder)
  );
  CREATE INDEX IF NOT EXISTS skills_by_key ON skills (root, key);
  CREATE TABLE IF NOT EXISTS seals (root TEXT PRIMARY KEY, seal TEXT NOT NULL);
  CREATE VIRTUAL TABLE IF NOT EXISTS words
    USING fts5(name, description, body, content = '', contentless_delete = 1, tokenize = 'ascii');
  CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(words, col);
  PRAGMA user_version = ${FORMAT};
`

const ENTRIES = 'SELECT entry FROM skills WHERE root = ?'

/** The cache could not be used. Its holder must `replace` it and read the files again. */
export class CacheFailure extends Error {}

/** How a large root stood when a walk of it ended. */
export interface Seal {
  count: number
  holders: Walk['holders']
  sample: string[]
}

export interface Cache {
  /** All of a root's skills, or those whose names have these keys. */
  entries(root: string, keys?: string[]): Entry[]
  seal(root: string): Seal | undefined
  saveSeal(root: string, seal: Seal): void
  count(root: string): number
  save(root: string, readings: Reading[]): void
  remove(root: string, folders: string[]): void
  /** Runs a query of the search index. */
  query<Result>(work: (prepare: (sql: string) => Sqlite.Statement) => Result): Result
  /** Starts again with an empty file or, if the trouble is not damage or comes back, in memory. */
  replace(failure: CacheFailure): void
  close(): void
}

/** What has been read from skills' files, shared by every process of one home. */
export function createCache(folder: string): Cache {
  const file = join(folder, `skills-${FORMAT}.db`)
  const statements = new Map<string, Sqlite.Statement>()
  let db: Sqlite.Database | undefined
  let place: 'file' | 'new file' | 'memory' = 'file'
  let isPruned = false

  function open(): Sqlite.Database {
    if (place !== 'memory') mkdirSync(folder, { recursive: true })
    if (place === 'new file')
      for (const suffix of ['-wal', '-shm', '']) rmSync(file + suffix, { force: true, recursive: true })
    const opened = (db = new Sqlite(place === 'memory' ? ':memory:' : file, { timeout: BUSY_TIMEOUT_MS }))
    opened.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -2000')
    if (opened.pragma('user_version', { simple: true }) !== FORMAT)
      opened.transaction(() => opened.exec(SCHEMA)).immediate()
    return opened
  }

  function prepare(sql: string): Sqlite.Statement {
    const statement = statements.get(sql) ?? (db ?? open()).prepare(sql)
    statements.set(sql, statement)
    return statement
  }

  function guarded<Result>(work: () => Result): Result {
    try {
      return work()
    } catch (cause) {
      throw new CacheFailure(`The skill cache failed: ${String(cause)}`, { cause })
    }
  }

  const write = (work: () => void): void => guarded(() => (db ?? open()).transaction(work).immediate())

  function drop(root: string, skillFolder: string): void {
    const id = prepare('DELETE FROM skills WHERE root = ? AND folder = ? RETURNING id').pluck().get(root, skillFolder)
    if (id !== undefined) prepare('DELETE FROM words WHERE rowid = ?').run(id)
  }

  /** Forgets some skills of roots that are gone, such as those of deleted projects. */
  function prune(): void {
    isPruned = true
    const roots = prepare('SELECT DISTINCT root FROM skills').pluck().all() as string[]
    const gone = JSON.stringify(roots.filter((root) => !existsSync(root)))
    prepare('DELETE FROM seals WHERE root IN (SELECT value FROM json_each(?))').run(gone)
    const rows = prepare('SELECT root, folder FROM skills WHERE root IN (SELECT value FROM json_each(?)) LIMIT ?')
    for (const row of rows.raw().all(gone, PRUNED_AT_ONCE) as [string, string][]) drop(...row)
  }

  function close(): void {
    db?.close()
    db = undefined
    statements.clear()
  }

  return {
    entries: (root, keys) =>
      guarded(() => {
        const rows = keys
          ? prepare(`${ENTRIES} AND key IN (SELECT value FROM json_each(?))`)
              .pluck()
              .iterate(root, JSON.stringify(keys))
          : prepare(ENTRIES).pluck().iterate(root)
        return Array.from(rows, (json) => {
          const entry = JSON.parse(json as string) as Entry
          if (!entry.folder || !entry.facts.name) throw new Error('An entry is damaged.')
          return entry
        })
      }),
    seal: (root) =>
      guarded(() => {
        const json = prepare('SELECT seal FROM seals WHERE root = ?').pluck().get(root) as string | undefined
        const seal = json === undefined ? undefined : (JSON.parse(json) as Seal)
        if (seal && !(seal.holders.length > 0 && seal.sample)) throw new Error('A seal is damaged.')
        return seal
      }),
    saveSeal: (root, seal) =>
      write(() => void prepare('INSERT OR REPLACE INTO seals VALUES (?, ?)').run(root, JSON.stringify(seal))),
    count: (root) => guarded(() => prepare('SELECT count(*) FROM skills WHERE root = ?').pluck().get(root) as number),
    save: (root, readings) =>
      write(() => {
        if (!isPruned) prune()
        // All deletions go first: each one makes FTS5 write out what it has gathered.
        for (const { entry } of readings) drop(root, entry.folder)
        const add = prepare('INSERT INTO skills (root, folder, key, entry) VALUES (?, ?, ?, ?)')
        const ids = readings.map(
          ({ entry }) => add.run(root, entry.folder, keyOf(entry.facts.name), JSON.stringify(entry)).lastInsertRowid,
        )
        const index = prepare('INSERT INTO words (rowid, name, description, body) VALUES (?, ?, ?, ?)')
        for (const [at, { name, description, body }] of readings.entries()) index.run(ids[at], name, description, body)
      }),
    remove: (root, folders) => write(() => folders.forEach((skillFolder) => drop(root, skillFolder))),
    query: (work) => guarded(() => work(prepare)),
    replace({ cause }) {
      close()
      const isSound = /^SQLITE_(BUSY|LOCKED|FULL|READONLY)/.test(codeOf(cause) ?? '')
      place = place === 'file' && !isSound ? 'new file' : 'memory'
    },
    close,
  }
}
