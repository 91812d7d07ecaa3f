import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { codeOf } from '../../../shared/errors.ts'
import { startSlices } from '../../base/slices.ts'
import { createQueries, type Queries } from '../../storage/queries.ts'
import type { Entry } from './entry.ts'
import type { IndexRecord } from './read.ts'

/** Raise this whenever parsing, the search terms or the tables change: each format has a file of its own. */
const FORMAT = 5
const BUSY_TIMEOUT_MS = 3000
const PRUNED_AT_ONCE = 500
const PAGE_SIZE = 500

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS skills (
    id INTEGER PRIMARY KEY, root TEXT NOT NULL, folder TEXT NOT NULL, entry TEXT NOT NULL,
    name_terms TEXT NOT NULL, description_terms TEXT NOT NULL, UNIQUE (root, folder)
  );
  CREATE VIRTUAL TABLE IF NOT EXISTS words
    USING fts5(name, description, body, content = '', contentless_delete = 1, tokenize = 'ascii');
  CREATE VIRTUAL TABLE IF NOT EXISTS vocabulary USING fts5vocab(words, col);
  PRAGMA user_version = ${FORMAT};
`

/** The cache could not be used. Whoever opened it must `replace` it, and read the files again. */
export class CacheFailure extends Error {}

/** What has been read from skills' files, with their search index, shared by every process of one home. */
export interface Cache {
  /** Where another thread can open it too. Nothing if it is in memory, or its file has been deleted. */
  folder(): string | undefined
  /** A root's skills, by folder. */
  load(root: string, signal: AbortSignal): Promise<Map<string, Entry>>
  count(root: string): number
  save(root: string, records: IndexRecord[]): void
  remove(root: string, folders: string[]): void
  /** Runs a query of the search index. */
  query<Result>(work: (sql: Queries) => Result): Result
  /** Starts again with an empty file or, if the trouble is not damage or comes back, in memory. */
  replace(failure: CacheFailure): void
  close(): void
}

export function createCache(folder: string): Cache {
  const fileOf = (format: number): string => join(folder, `skills-${format}.db`)
  const inodeOfFile = (): bigint | undefined =>
    existsSync(fileOf(FORMAT)) ? statSync(fileOf(FORMAT), { bigint: true }).ino : undefined
  let db: Sqlite.Database | undefined
  let queries: Queries | undefined
  let storage: 'file' | 'new file' | 'memory' = 'file'
  let openedInode: bigint | undefined
  let isPruned = false

  function open(): Queries {
    if (storage !== 'memory') mkdirSync(folder, { recursive: true })
    if (storage === 'new file') removeDatabase(fileOf(FORMAT))
    const opened = (db = new Sqlite(storage === 'memory' ? ':memory:' : fileOf(FORMAT), { timeout: BUSY_TIMEOUT_MS }))
    // Setting up need not wait for the disk: it holds no skills yet, and a damaged cache is replaced.
    opened.exec('PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; PRAGMA cache_size = -1000')
    if (opened.pragma('user_version', { simple: true }) !== FORMAT) {
      opened.transaction(() => opened.exec(SCHEMA)).immediate()
      if (storage === 'file') for (let older = 1; older < FORMAT; older++) removeDatabase(fileOf(older))
    }
    opened.pragma('synchronous = NORMAL')
    openedInode = storage === 'memory' ? undefined : inodeOfFile()
    return createQueries(opened)
  }

  function query<Result>(work: (sql: Queries) => Result): Result {
    try {
      return work((queries ??= open()))
    } catch (cause) {
      throw new CacheFailure(`The skill cache failed: ${String(cause)}`, { cause })
    }
  }

  const write = (work: (sql: Queries) => void): void => query((sql) => sql.atomically(() => work(sql)))

  function pageAfter(sql: Queries, root: string, last: string): Entry[] {
    const page = `SELECT entry FROM skills WHERE root = ? AND folder > ? ORDER BY folder LIMIT ${PAGE_SIZE}`
    return sql.column<string>(page, root, last).map((json) => {
      const entry = JSON.parse(json) as Entry
      if (!entry.folder || !entry.facts.name) throw new Error('An entry is damaged.')
      return entry
    })
  }

  function drop(sql: Queries, root: string, folders: string[]): void {
    const deletion = 'DELETE FROM skills WHERE root = ? AND folder = ? RETURNING id'
    const ids = folders.flatMap((skillFolder) => sql.column<number>(deletion, root, skillFolder))
    for (const id of ids) sql.run('DELETE FROM words WHERE rowid = ?', id)
  }

  /** Forgets some skills of roots that are gone, such as those of deleted projects. */
  function prune(sql: Queries): void {
    isPruned = true
    let room = PRUNED_AT_ONCE
    for (const root of sql.column<string>('SELECT DISTINCT root FROM skills').filter((path) => !existsSync(path))) {
      const folders = sql.column<string>('SELECT folder FROM skills WHERE root = ? LIMIT ?', root, room)
      drop(sql, root, folders)
      room -= folders.length
    }
  }

  function close(): void {
    db?.close()
    db = undefined
    queries = undefined
  }

  return {
    folder: () => (openedInode !== undefined && openedInode === inodeOfFile() ? folder : undefined),
    async load(root, signal) {
      const entries = new Map<string, Entry>()
      const slice = startSlices(signal)
      for (let page = query((sql) => pageAfter(sql, root, '')); page.length > 0; ) {
        for (const entry of page) entries.set(entry.folder, entry)
        if (slice.isOver()) await slice.next()
        page = query((sql) => pageAfter(sql, root, (page.at(-1) as Entry).folder))
      }
      return entries
    },
    count: (root) => query((sql) => Number(sql.column('SELECT count(*) FROM skills WHERE root = ?', root)[0])),
    save: (root, records) =>
      write((sql) => {
        if (!isPruned) prune(sql)
        const folders = records.map(({ entry }) => entry.folder)
        drop(sql, root, folders)
        const add = 'INSERT INTO skills VALUES (NULL, ?, ?, ?, ?, ?)'
        const ids = records.map(({ entry, name, description }) =>
          sql.run(add, root, entry.folder, JSON.stringify(entry), name, description),
        )
        // The words go last, because any other statement makes FTS5 write out what it has gathered.
        const index = 'INSERT INTO words (rowid, name, description, body) VALUES (?, ?, ?, ?)'
        records.forEach(({ name, description, body }, at) => sql.run(index, ids[at], name, description, body))
      }),
    remove: (root, folders) => write((sql) => drop(sql, root, folders)),
    query,
    replace({ cause }) {
      close()
      const isIntact = /^SQLITE_(BUSY|LOCKED|FULL|READONLY)/.test(codeOf(cause) ?? '')
      storage = storage === 'file' && !isIntact ? 'new file' : 'memory'
    },
    close,
  }
}

function removeDatabase(file: string): void {
  for (const suffix of ['-wal', '-shm', '']) rmSync(file + suffix, { force: true, recursive: true })
}
