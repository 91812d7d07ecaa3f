import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { codeOf } from '../../../shared/errors.ts'
import { keyOf } from '../view/names.ts'
import type { Entry } from './entry.ts'
import type { Reading } from './read.ts'
import type { Topic } from './topics.ts'
import type { Walk } from './walk.ts'

/** Raise this whenever parsing, the search terms or the tables change: each format has a file of its own. */
const FORMAT = 2
const BUSY_TIMEOUT_MS = 3000
const PRUNED_AT_ONCE = 500
const PAGE_SIZE = 500

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS skills (
    id INTEGER PRIMARY KEY, root TEXT NOT NULL, folder TEXT NOT NULL, key TEXT NOT NULL, entry TEXT NOT NULL,
    name_terms TEXT NOT NULL, description_terms TEXT NOT NULL, UNIQUE (root, folder)
  );
  CREATE INDEX IF NOT EXISTS skills_by_key ON skills (root, key);
  CREATE TABLE IF NOT EXISTS roots (root TEXT PRIMARY KEY, count INTEGER NOT NULL, seal TEXT);
  CREATE VIRTUAL TABLE IF NOT EXISTS words
    USING fts5(name, description, body, content = '', contentless_delete = 1, tokenize = 'ascii');
  CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(words, col);
  PRAGMA user_version = ${FORMAT};
`

const LIST = '(SELECT value FROM json_each(?))'
const ENTRIES = 'SELECT entry FROM skills WHERE root = ?'

/** The cache could not be used. Its holder must `replace` it and read the files again. */
export class CacheFailure extends Error {}

/** How a large root stood when a walk of it ended. */
export interface Seal {
  count: number
  holders: Walk['holders']
  /** The folders that could not be read. */
  faults: string[]
  /** Some of its names, and the commonest words in those. */
  sample: string[]
  topics: Topic[]
}

export interface Cache {
  /** Shared with other threads: 1 while this one writes, or waits to. */
  isWriting: Int32Array
  /** Where another thread can open it too, unless it is in memory or its file has been deleted meanwhile. */
  folder(): string | undefined
  /** The next few of a root's skills, in the order of their folders. */
  entriesAfter(root: string, folder: string): Entry[]
  entriesNamed(root: string, keys: string[]): Entry[]
  folders(root: string): string[]
  /** The keys of the names of the skills in these folders. */
  keysAt(root: string, folders: string[]): string[]
  seal(root: string): Seal | undefined
  saveSeal(root: string, seal: Seal): void
  count(root: string): number
  save(root: string, readings: Reading[]): void
  /** Empties the log into the file, so that the next write need not. */
  flush(): void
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
  let openedId: bigint | undefined
  const idOfFile = (): bigint | undefined => (existsSync(file) ? statSync(file, { bigint: true }).ino : undefined)

  function open(): Sqlite.Database {
    if (place !== 'memory') mkdirSync(folder, { recursive: true })
    if (place === 'new file')
      for (const suffix of ['-wal', '-shm', '']) rmSync(file + suffix, { force: true, recursive: true })
    const opened = (db = new Sqlite(place === 'memory' ? ':memory:' : file, { timeout: BUSY_TIMEOUT_MS }))
    // Setting up need not wait for the disk: it holds no skills yet, and a damaged cache is replaced.
    opened.exec('PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; PRAGMA cache_size = -1000')
    if (opened.pragma('user_version', { simple: true }) !== FORMAT)
      opened.transaction(() => opened.exec(SCHEMA)).immediate()
    opened.pragma('synchronous = NORMAL')
    openedId = place === 'memory' ? undefined : idOfFile()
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

  const isWriting = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT))
  function write(work: () => void): void {
    Atomics.store(isWriting, 0, 1)
    try {
      guarded(() => (db ?? open()).transaction(work).immediate())
    } finally {
      Atomics.store(isWriting, 0, 0)
      Atomics.notify(isWriting, 0)
    }
  }

  const column = (sql: string, ...values: unknown[]): string[] => prepare(sql).pluck().all(values) as string[]

  function entries(sql: string, ...values: string[]): Entry[] {
    return guarded(() =>
      column(sql, ...values).map((json) => {
        const entry = JSON.parse(json) as Entry
        if (!entry.folder || !entry.facts.name) throw new Error('An entry is damaged.')
        return entry
      }),
    )
  }

  function addToCount(root: string, added: number): void {
    prepare('INSERT INTO roots VALUES (?, ?, NULL) ON CONFLICT DO UPDATE SET count = count + excluded.count').run(
      root,
      added,
    )
  }

  function drop(root: string, folders: string[]): void {
    const remove = prepare('DELETE FROM skills WHERE root = ? AND folder = ? RETURNING id').pluck()
    const ids = folders.flatMap((skillFolder) => remove.get(root, skillFolder) ?? [])
    for (const id of ids) prepare('DELETE FROM words WHERE rowid = ?').run(id)
    addToCount(root, -ids.length)
  }

  /** Forgets some skills of roots that are gone, such as those of deleted projects. */
  function prune(): void {
    isPruned = true
    const roots = column('SELECT root FROM roots WHERE count > 0')
    let room = PRUNED_AT_ONCE
    for (const root of roots.filter((candidate) => !existsSync(candidate))) {
      const folders = column('SELECT folder FROM skills WHERE root = ? LIMIT ?', root, room)
      drop(root, folders)
      room -= folders.length
    }
    prepare('DELETE FROM roots WHERE count = 0').run()
  }

  function close(): void {
    db?.close()
    db = undefined
    statements.clear()
  }

  return {
    isWriting,
    folder: () => (openedId !== undefined && openedId === idOfFile() ? folder : undefined),
    entriesAfter: (root, after) => entries(`${ENTRIES} AND folder > ? ORDER BY folder LIMIT ${PAGE_SIZE}`, root, after),
    entriesNamed: (root, keys) => entries(`${ENTRIES} AND key IN ${LIST}`, root, JSON.stringify(keys)),
    folders: (root) => guarded(() => column('SELECT folder FROM skills WHERE root = ?', root)),
    keysAt: (root, folders) =>
      guarded(() =>
        column(`SELECT key FROM skills WHERE root = ? AND folder IN ${LIST}`, root, JSON.stringify(folders)),
      ),
    seal: (root) =>
      guarded(() => {
        const json = prepare('SELECT seal FROM roots WHERE root = ?').pluck().get(root) as string | null | undefined
        const seal = json ? (JSON.parse(json) as Seal) : undefined
        if (seal && ![seal.holders[0], seal.faults, seal.sample, seal.topics].every(Array.isArray))
          throw new Error('A seal is damaged.')
        return seal
      }),
    saveSeal: (root, seal) =>
      write(() => void prepare('UPDATE roots SET seal = ? WHERE root = ?').run(JSON.stringify(seal), root)),
    count: (root) => guarded(() => Number(prepare('SELECT count FROM roots WHERE root = ?').pluck().get(root) ?? 0)),
    save: (root, readings) =>
      write(() => {
        if (!isPruned) prune()
        // The words go last: other statements make FTS5 write out what it has gathered.
        drop(
          root,
          readings.map(({ entry }) => entry.folder),
        )
        addToCount(root, readings.length)
        const add = prepare('INSERT INTO skills VALUES (NULL, ?, ?, ?, ?, ?, ?)')
        const ids = readings.map(
          ({ entry, name, description }) =>
            add.run(root, entry.folder, keyOf(entry.facts.name), JSON.stringify(entry), name, description)
              .lastInsertRowid,
        )
        const index = prepare('INSERT INTO words (rowid, name, description, body) VALUES (?, ?, ?, ?)')
        for (const [at, { name, description, body }] of readings.entries()) index.run(ids[at], name, description, body)
      }),
    flush: () => guarded(() => void db?.pragma('wal_checkpoint(PASSIVE)')),
    remove: (root, folders) => write(() => drop(root, folders)),
    query: (work) => guarded(() => work(prepare)),
    replace({ cause }) {
      close()
      const isSound = /^SQLITE_(BUSY|LOCKED|FULL|READONLY)/.test(codeOf(cause) ?? '')
      place = place === 'file' && !isSound ? 'new file' : 'memory'
    },
    close,
  }
}
