import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { projectRoot } from '../scripts/run-script.ts'
import { call, select } from '../src/testing/model-server.ts'
import { expect, test } from './support/test.ts'

const BIN = join(projectRoot, 'bin/prentice.js')

test('the built command works with no compile cache, with one, and with a damaged one', async ({ world }) => {
  const prentice = execa({ cwd: world.cwd, env: world.env, extendEnv: false, input: '' })
  async function calculate() {
    world.model.queue(
      select('calculator'),
      call('calculate', { expression: '6 * 7' }),
      ({ messages }) => messages.at(-1).content,
    )
    return (await prentice`${process.execPath} ${BIN} run ${'Six times seven?'}`).stdout
  }

  expect((await prentice`${process.execPath} ${BIN} --help`).stdout).toContain('Usage: prentice')
  expect(existsSync(world.home)).toBe(false)

  expect(await calculate()).toContain('42')
  expect(await calculate()).toContain('42')

  const cached = globSync(join(world.home, 'cache/compiled/*/*'))
  expect(cached.length).toBeGreaterThan(0)
  for (const file of cached) writeFileSync(file, readFileSync(file).fill(7, 100))
  expect(await calculate()).toContain('42')
})
