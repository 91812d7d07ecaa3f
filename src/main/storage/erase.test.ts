import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testWorld } from '../../testing/test-app.ts'
import { openDatabase } from './database.ts'
import { closeErased, eraseDeleted, markForErasing } from './erase.ts'

test('a large database is erased after a kill, by the last process that closes it', async () => {
  const { cwd } = await testWorld()
  const file = join(cwd, 'prentice.db')
  const killed = openDatabase(file)
  // As the first release deleted.
  killed.pragma('secure_delete = OFF')
  killed.exec("CREATE TABLE notes (text); INSERT INTO notes VALUES (zeroblob(65 * 1024 * 1024)), ('zanzibarquokka')")
  markForErasing(killed)
  killed.exec('DELETE FROM notes WHERE rowid = 2')
  killed.close()

  const [first, last] = [openDatabase(file), openDatabase(file)]
  await eraseDeleted(first)
  expect(last.prepare('SELECT count(*) FROM notes').pluck().get()).toBe(1)
  closeErased(first)
  expect(readFileSync(file).includes('zanzibarquokka')).toBe(true)
  closeErased(last)
  expect(readFileSync(file).includes('zanzibarquokka')).toBe(false)
  expect(readdirSync(cwd)).toEqual(['prentice.db'])
})
