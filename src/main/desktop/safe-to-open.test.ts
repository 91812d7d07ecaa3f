import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testWorld } from '../../testing/test-app.ts'
import { writeFiles } from '../../testing/world.ts'
import { isSafeToOpen } from './safe-to-open.ts'

test.each([
  ['Report.PDF', true],
  ['IMG_1.HEIC', true],
  ['macro.xlsm', false],
  ['notes', true],
  ['run.command', false],
  ['Tool.app', false],
  ['disguised.md', false],
])('%s may be opened: %s', async (name, expected) => {
  const { cwd } = await testWorld()
  writeFiles(cwd, {
    'IMG_1.HEIC': '',
    'macro.xlsm': '',
    'Report.PDF': '',
    'notes/a': '',
    'run.command': '',
    'Tool.app/a': '',
  })
  symlinkSync('run.command', join(cwd, 'disguised.md'))
  expect(await isSafeToOpen(join(cwd, name))).toBe(expected)
})
