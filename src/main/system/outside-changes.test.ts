import { expect, test } from 'vitest'
import { openCore, testApp } from '../../testing/test-app.ts'
import { writeFiles } from '../../testing/world.ts'

test("another process's writes are announced, and a process's own are not", async () => {
  const { core, api, world } = await testApp({ watch: true })
  const other = openCore(world, { watch: true }).core
  const heard = { mine: [] as string[], other: [] as string[] }
  core.events.onAny(({ type }) => heard.mine.push(type))
  other.events.onAny(({ type }) => heard.other.push(type))

  core.db.exec('CREATE TABLE notes (text)')
  await expect.poll(() => heard.other, { timeout: 5000 }).toEqual(['system.changedElsewhere'])
  await api.settings.update({ theme: 'dark' })
  await expect.poll(() => heard.other, { timeout: 5000 }).toContain('settings.changed')
  expect(heard.mine).toEqual(['settings.changed'])

  writeFiles(world.home, { 'settings.json': '{' })
  await expect.poll(() => heard.mine, { timeout: 5000 }).toEqual(['settings.changed', 'system.changedElsewhere'])
})
