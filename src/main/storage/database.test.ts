import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testWorld } from '../../testing/test-app.ts'
import { openDatabase } from './database.ts'

const FIRST = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept')"
const SECOND = 'ALTER TABLE notes ADD pinned DEFAULT 0'

async function databaseAt(...migrations: string[]) {
  const file = join((await testWorld()).root, 'prentice.db')
  openDatabase(file, migrations).close()
  return file
}

test('a migration keeps the rows, and a copy from before it', async () => {
  const file = await databaseAt(FIRST)
  const db = openDatabase(file, [FIRST, SECOND])
  expect(db.prepare('SELECT * FROM notes').all()).toEqual([{ text: 'kept', pinned: 0 }])
  expect(db.pragma('journal_mode', { simple: true })).toBe('wal')
  expect(openDatabase(`${file}.format-1`, [FIRST]).prepare('SELECT * FROM notes').all()).toEqual([{ text: 'kept' }])
})

test('a migration can rebuild a table that others refer to, and replaces a copy that a kill cut short', async () => {
  const first = `CREATE TABLE chats (id PRIMARY KEY); CREATE TABLE notes (chat REFERENCES chats ON DELETE CASCADE);
    INSERT INTO chats VALUES (1); INSERT INTO notes VALUES (1)`
  const rebuild = `CREATE TABLE wider (id PRIMARY KEY, more); INSERT INTO wider SELECT id, 0 FROM chats;
    DROP TABLE chats; ALTER TABLE wider RENAME TO chats`
  const file = await databaseAt(first)
  for (const name of ['format-1', 'format-1.partial']) writeFileSync(`${file}.${name}`, 'cut')
  for (const db of [openDatabase(file, [first, rebuild]), openDatabase(`${file}.format-1`, [first])]) {
    expect(db.prepare('SELECT * FROM notes').all()).toEqual([{ chat: 1 }])
    expect(db.pragma('foreign_keys', { simple: true })).toBe(1)
  }
})

test('a migration that fails changes nothing', async () => {
  const file = await databaseAt(FIRST)
  expect(() => openDatabase(file, [FIRST, SECOND, 'NONSENSE'])).toThrow(/syntax error/)
  expect(openDatabase(file, [FIRST]).prepare('SELECT * FROM notes').all()).toEqual([{ text: 'kept' }])
})

test('a database from a newer release is refused untouched', async () => {
  const file = await databaseAt(FIRST, SECOND)
  const before = readFileSync(file)
  expect(() => openDatabase(file, [FIRST])).toThrow(/newer Prentice \(format 2; this one reads up to 1\)/)
  expect(readFileSync(file).equals(before)).toBe(true)
})

test('a damaged database is reported and kept', async () => {
  const file = await databaseAt(FIRST)
  writeFileSync(file, 'not a database '.repeat(100))
  expect(() => openDatabase(file, [FIRST])).toThrow(/is damaged/)
  expect(readFileSync(file, 'utf8')).toBe('not a database '.repeat(100))
})
