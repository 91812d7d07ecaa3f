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

// Windows has no signals: there `kill` ends a process outright.
for (const signal of process.platform === 'win32' ? [] : (['SIGTERM', 'SIGINT'] as const)) {
  test(`on an old Node, ${signal} reaches the checkout's own Node and stops the turn`, async ({ world }) => {
    const oldNode = join(world.root, 'old-node.cjs')
    writeFileSync(oldNode, "Object.defineProperty(process.versions, 'node', { value: '20.19.0' })")
    const options = { cwd: world.cwd, env: world.env, extendEnv: false, input: '', reject: false }
    const child = execa(process.execPath, ['--require', oldNode, BIN, 'run', 'Talk', '--json'], options)
    world.model.script = () => {
      process.kill(child.pid!, signal)
      return { content: 'word '.repeat(200), pace: 20 }
    }
    const { exitCode, stdout } = await child
    expect([exitCode, JSON.parse(stdout).ending]).toEqual([130, { reason: 'stopped' }])
  })
}
