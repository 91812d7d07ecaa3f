import { readdirSync, symlinkSync, copyFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { LAYERS } from '../../oxlint.config.ts'
import { testWorld } from '../testing/test-app.ts'
import { writeFiles } from '../testing/world.ts'
import { packageRoot } from './base/entries.ts'

test('every folder has its layer', () => {
  const folders = readdirSync(import.meta.dirname, { withFileTypes: true }).filter((entry) => entry.isDirectory())
  expect(LAYERS.flat()).toEqual(expect.arrayContaining(folders.map(({ name }) => name)))
})

test('lint refuses an import from the same layer or a higher one, however it is written', async () => {
  const { cwd } = await testWorld()
  const refused = {
    'src/main/tools/value.ts': "export { run } from '../chat/run.ts'",
    'src/main/tools/deep/type.ts': "import type { Core } from '../../core/core.ts'\nexport type Whole = Core",
    'src/main/storage/lazy.ts': "await import('../agents/gate.ts')",
    'src/main/agents/sibling.ts': "export { open } from '../models/open.ts'",
    'src/main/chat/entry.ts': "export { createApp } from '../app.ts'",
    'src/main/chat/shell.ts': "export { app } from 'electron'",
  }
  const allowed = { 'src/main/chat/down.ts': "export { run } from '../tools/run.ts'" }
  writeFiles(cwd, { ...refused, ...allowed, 'package.json': '{"type":"module"}' })
  copyFileSync(join(packageRoot, 'oxlint.config.ts'), join(cwd, 'oxlint.config.ts'))
  symlinkSync(join(packageRoot, 'node_modules'), join(cwd, 'node_modules'), 'junction')

  const { stdout, exitCode } = await execa({ cwd, preferLocal: true, reject: false })`oxlint --format json src`
  const reported = JSON.parse(stdout).diagnostics.filter(({ code }) => code.includes('no-restricted-imports'))
  expect(reported.map(({ filename }) => filename).sort()).toEqual(Object.keys(refused).sort())
  expect(exitCode).toBe(1)
})
