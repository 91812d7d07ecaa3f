import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { skillText, testGate } from '../../../testing/gate.ts'
import { openCore } from '../../../testing/test-app.ts'
import { packageRoot } from '../../base/entries.ts'
import { cacheFileOf } from '../gate.ts'

const START = `
import { registerHooks } from 'node:module'
const heavy = []
registerHooks({ resolve: (name, ...[context, next]) => (/^(isomorphic-git|yaml|jschardet)$/.test(name) && heavy.push(name), next(name, context)) })
const core = (await import(process.argv[1])).createCore({})
const agent = await core.agents.current('default')
const read = [agent.config.name, agent.memory, await agent.read('tools/mcp.json'), await agent.list('skills')]
console.log(JSON.stringify({ read, edits: await core.agents.uncommittedSkillPaths('default'), heavy }))
await core.close()`

test('a start with nothing changed loads no library to read the agent', async () => {
  const { change, world } = await testGate()
  await change({ path: 'memory/a.md', content: 'Tea' }, { path: 'skills/a/SKILL.md', content: skillText('a') })
  const core = pathToFileURL(join(packageRoot, 'src/main/core/create-core.ts')).href
  const { stdout } = await execa(process.execPath, ['--input-type=module', '-e', START, core], { env: world.env })
  expect(JSON.parse(stdout)).toEqual({
    read: ['Prentice', [{ path: 'memory/a.md', text: 'Tea' }], null, ['skills/a/SKILL.md']],
    edits: [],
    heavy: [],
  })
})

test('a cache that was edited is not used', async () => {
  const { change, core, world } = await testGate()
  await change({ path: 'memory/a.md', content: 'Likes tea' })
  const file = cacheFileOf(core, 'default')
  const stored = readFileSync(file, 'latin1')
  expect(stored).toContain('Likes tea')
  writeFileSync(file, stored.replace('Likes tea', 'Likes gin'), 'latin1')
  expect((await openCore(world).core.agents.current('default')).memory[0]?.text).toBe('Likes tea')
})

test('an object that a crash emptied is written again', async () => {
  const { change, git, agentDir, expectClean } = await testGate()
  await change({ path: 'memory/a.md', content: 'Tea' })
  const oid = await git(['rev-parse', 'HEAD:memory/a.md'])
  writeFileSync(join(agentDir, '.git/objects', oid.slice(0, 2), oid.slice(2)), '')
  await change({ path: 'memory/b.md', content: 'Tea' })
  await expectClean()
})

test.runIf(process.platform !== 'win32')(
  'a name that git’s trees may not hold can be discarded, not adopted',
  async () => {
    const { agents, agentDir, approve, expectClean } = await testGate()
    writeFileSync(join(agentDir, 'a\\b'), 'x')
    const [edit] = await agents.pending({})
    await expect(approve(edit!)).rejects.toThrow('cannot be a file name')
    await agents.reject(edit!)
    await expectClean()
  },
)
