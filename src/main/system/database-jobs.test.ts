import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { createWorld } from '../../testing/world.ts'
import { copyDatabase } from './database-jobs.ts'

test('a copy holds what was committed and no more, and a failure keeps SQLite’s code', async () => {
  const { root, destroy } = await createWorld()
  const db = new Sqlite(join(root, 'live.db'))
  onTestFinished(() => {
    db.close()
    destroy()
  })
  db.pragma('journal_mode = WAL')
  db.exec(`CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept'); BEGIN; INSERT INTO notes VALUES ('open')`)
  await copyDatabase(db.name, join(root, 'copy.db'))
  const copy = new Sqlite(join(root, 'copy.db'))
  expect(copy.prepare('SELECT text FROM notes').pluck().all()).toEqual(['kept'])
  copy.close()
  await expect(copyDatabase(join(root, 'gone.db'), join(root, 'other.db'))).rejects.toMatchObject({
    code: 'SQLITE_CANTOPEN',
  })
})
