import { existsSync, mkdirSync, readdirSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { toolBench } from '../../../testing/tool-bench.ts'
import { writeFiles } from '../../../testing/world.ts'
import { removeUnusedCaches } from './package-cache.ts'

const PYTHON = '/usr/bin/python3'
const version = await execa(PYTHON, ['-c', 'import pip, sys; print("%d.%d" % sys.version_info[:2])'], { reject: false })

test('a global install serves every chat in its folder for as long as that exists, and nothing else', async () => {
  const { bash, run, answer, core, context, cwd, root } = await toolBench()
  writeFiles(cwd, {
    'package/package.json': JSON.stringify({ name: 'greeter', version: '1.0.0', bin: { greeter: 'index.js' } }),
    'package/index.js': '#!/usr/bin/env node\nconsole.log("hello")',
  })
  expect((await bash('tar czf p.tgz package && npm install -g --offline ./p.tgz')).isError).toBe(false)
  const use = `greeter; node -e 'require("greeter")'`
  expect((await bash(use, { chatId: 'other' })).text).toBe('hello\nhello')

  mkdirSync(join(root, 'elsewhere'))
  const find = 'command -v greeter || echo none'
  expect((await bash(find, { cwd: join(root, 'elsewhere') })).text).toBe('none')
  answer('once')
  expect((await run('bash', { command: find, unsandboxed: true })).text).toBe('none')
  const codeSkill = { stdin: '', readable: [], needs: { hosts: [], paths: [], secrets: [] }, timeoutMs: 20_000 }
  expect((await core.tools.runProgram({ ...codeSkill, argv: ['/bin/sh', '-c', find] }, context)).stdout).toBe('none\n')

  const caches = join(core.home.cache, 'packages')
  async function tidyLater() {
    for (const name of readdirSync(caches)) utimesSync(join(caches, name), 0, 0)
    await removeUnusedCaches(caches)
    return readdirSync(caches).filter((name) => existsSync(join(caches, name, 'installed')))
  }
  const [kept = ''] = await tidyLater()
  expect(readdirSync(join(caches, kept))).toEqual(['installed'])
  rmSync(cwd, { recursive: true })
  expect(await tidyLater()).toEqual([])
})

test.skipIf(version.failed || process.platform !== 'linux')("pip installs beside the user's own packages", async () => {
  const { bash, cwd, userHome } = await toolBench()
  const site = `.local/lib/python${version.stdout}/site-packages`
  writeFiles(userHome, { [`${site}/older.py`]: 'print("older")' })
  writeFiles(cwd, {
    'wheel/newer.py': 'def main(): import older',
    'wheel/newer-1.dist-info/METADATA': 'Metadata-Version: 2.1\nName: newer\nVersion: 1\n',
    'wheel/newer-1.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    'wheel/newer-1.dist-info/entry_points.txt': '[console_scripts]\nnewer = newer:main\n',
    'wheel/newer-1.dist-info/RECORD': '',
  })
  const wheel = '../newer-1-py3-none-any.whl'
  await bash(`cd wheel && ${PYTHON} -m zipfile -c ${wheel} * && ${PYTHON} -m pip install --no-index ${wheel}`)
  expect((await bash('newer', { chatId: 'other' })).text).toBe('older')
  expect(readdirSync(join(userHome, site))).toEqual(['older.py'])
})
