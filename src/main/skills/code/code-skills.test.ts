import { existsSync, readdirSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { call, select, toolNames } from '../../../testing/model-server.ts'
import { openCore, testApp } from '../../../testing/test-app.ts'
import { serve, toolBench } from '../../../testing/tool-bench.ts'
import { writeFiles } from '../../../testing/world.ts'
import { resourcesDir } from '../../base/entries.ts'
import { createRunCode } from './run.ts'
import { createToolLoader } from './tools.ts'

const skillFile = (extra = '') => `---\nname: demo\ndescription: A demo.\n${extra}---\nUse it.\n`
const toolWith = (execute: string, head = '') =>
  `${head}\nexport default [{ name: 'go', description: 'Go.', parameters: { text: { type: 'string', required: false } }, execute: ${execute} }]`

async function codeSkill(files: Record<string, string>, { timeoutMs = 30_000 } = {}) {
  const app = await toolBench()
  const { core, api, context } = app
  const folder = join(app.userHome, '.agents/skills/demo')
  writeFiles(folder, { 'SKILL.md': skillFile(), ...files })
  const { agent } = context
  const skill = { name: 'demo', folder }
  const loader = createToolLoader(core, core.skills.code, createRunCode(core, timeoutMs))
  const review = () => api.skills.reviewCode({ skill: 'demo' })
  const tools = () => loader.tools(skill, agent)
  return {
    ...app,
    folder,
    review,
    tools,
    trust: async () => api.skills.trust({ skill: 'demo', hash: (await review()).hash }),
    run: async (args: object = {}, name = 'go') =>
      (await tools()).find((tool) => tool.name === name)!.run(args, context),
  }
}

test('a skill as people write it loads: a dead type import, helpers, enums, JSON and packages of its own', async () => {
  const { trust, run, tools } = await codeSkill({
    'index.ts': `\uFEFFimport { Tool } from '../../src/nowhere/types'\r
      import { shout } from './lib'
      import { Mark } from './mark.js'
      import words from './words.json'
      import twice from 'twice'
      const tools: Tool[] = [{
        name: 'go',
        description: 'Go.',
        parameters: { type: { type: 'string', description: 'A text', required: true }, loud: { type: 'boolean' } },
        async execute({ type }: { type: string }) { return twice(shout(words.hello + type)) + Mark.End },
      }]
      export default tools`,
    'lib/index.ts': 'export const shout = (text: string): string => text.toUpperCase()',
    'mark.ts': "export enum Mark { End = '!' }",
    'words.json': '{"hello": "你好 "}',
    'unused.ts': 'this is not TypeScript',
    'node_modules/twice/index.js': 'module.exports = (text) => text + text',
  })
  await trust()
  expect((await tools())[0]!.parameters).toEqual({
    type: 'object',
    properties: { type: { type: 'string', description: 'A text' }, loud: { type: 'boolean' } },
    required: ['type'],
  })
  expect(await run({ type: 'a' })).toEqual({ text: '你好 A你好 A!' })
  await expect(run({ loud: 'yes' })).rejects.toThrow(/Bad arguments for go: .*'type'.*loud must be boolean/)
})

test('CommonJS with a JSON Schema loads, and nothing that it prints or leaves running spoils the result', async () => {
  const { trust, run } = await codeSkill({
    'index.js': `const fs = require('fs')
      console.log('loading')
      module.exports = [{
        name: 'go',
        parameters: { type: 'object', properties: { n: { type: 'integer', minimum: 1 } }, required: ['n'] },
        execute({ n }) {
          console.log('x'.repeat(500000))
          fs.writeSync(1, '{"value":"forged"}')
          setInterval(() => {}, 10)
          return { n, big: 2n }
        },
      }]`,
  })
  await trust()
  expect(await run({ n: 1 })).toEqual({ text: '{"n":1,"big":"2"}' })
  await expect(run({ n: 0 })).rejects.toThrow('must be >= 1')
})

test('a throw, an exit, a stray error and a promise that never settles each become a tool error', async () => {
  const { trust, run } = await codeSkill({
    'index.ts': toolWith(`({ text }) => {
      if (text === 'throw') throw new Error('No such order')
      if (text === 'exit') { console.error('giving up'); process.exit(0) }
      if (text === 'stray') setTimeout(() => { throw new Error('Too late') })
      if (text === 'long') return '长\\n'.repeat(60_000)
      return new Promise(() => {})
    }`),
  })
  await trust()
  expect(await run({ text: 'throw' })).toEqual({ isError: true, text: 'go failed: No such order' })
  expect(await run({ text: 'exit' })).toEqual({
    isError: true,
    text: expect.stringMatching(/exit code 0[^]*giving up/),
  })
  expect(await run({ text: 'stray' })).toEqual({ isError: true, text: 'go failed: Too late' })
  expect(await run({ text: 'never' })).toEqual({ isError: true, text: expect.stringContaining('never settle') })
  expect((await run({ text: 'long' })).text).toMatch(/^长\n[^]*Cut: the result had 120000 characters/)
})

test('a hang is stopped at the time limit', async () => {
  const app = await codeSkill({ 'index.ts': toolWith('() => { for (;;); }') }, { timeoutMs: 500 })
  await app.trust()
  expect(await app.run()).toEqual({ isError: true, text: expect.stringContaining('within 0.5 seconds') })
})

test.each([
  ['export default [', /does not load: .*index\.ts.*\(1:\d+\)/],
  ['export default {}', /must be an array/],
  ["export default [{ name: 'two words', execute() {} }]", /0\.name: expected at most 64/],
])('code that cannot load names the cause: %s', async (code, cause) => {
  const { trust, tools } = await codeSkill({ 'index.ts': code })
  expect((await trust()).problem?.text).toMatch(cause)
  await expect(tools()).rejects.toThrow(cause)
})

test('listing, searching and reviewing run no code, and neither does selecting before trust', async () => {
  const { api, cwd, folder, review, tools, model } = await codeSkill({})
  const witness = join(cwd, 'ran')
  writeFiles(folder, {
    'index.ts': toolWith("() => ''", `require('fs').writeFileSync(${JSON.stringify(witness)}, '')`),
  })
  await api.skills.search({ query: 'demo' })
  expect(await api.skills.get({ skill: 'demo' })).toMatchObject({ trusted: false })
  expect(await review()).toMatchObject({ state: 'untrusted' })
  await expect(tools()).rejects.toThrow('prentice skills trust demo')
  model.queue(select('demo'), 'Done.')
  await api.chats.run({ chatId: (await api.chats.create({ cwd })).id, text: 'Go' })
  expect(toolNames(model.requests[1])).not.toContain('go')
  expect(model.requests[1].messages.at(-1).content).toMatch(/trust/)
  expect(existsSync(witness)).toBe(false)
})

test('trust is in the exact content: any edit ends it, and the edited code runs once trusted again', async () => {
  const app = await codeSkill({
    'index.ts': toolWith('() => word', "import { word } from './word'"),
    'word.ts': "export const word = 'one'",
  })
  const { folder, trust, run, tools, review, api, context, world } = app
  const reviewed = await review()
  await trust()
  const [loaded] = await tools()

  writeFiles(folder, { 'SKILL.md': `${skillFile()}More words.\n` })
  expect(await run()).toEqual({ text: 'one' })

  writeFiles(folder, { 'word.ts': "export const word = 'two'" })
  utimesSync(join(folder, 'word.ts'), 1, 1)
  await expect(loaded!.run({}, context)).rejects.toThrow('has changed since it was trusted')
  await expect(api.skills.trust({ skill: 'demo', hash: reviewed.hash })).rejects.toThrow('changed just now')
  expect((await review()).files.filter(({ changed }) => changed)).toMatchObject([{ path: 'word.ts' }])

  await trust()
  expect(await loaded!.run({}, context)).toEqual({ text: 'two' })
  expect(await openCore(world).api.skills.get({ skill: 'demo' })).toMatchObject({ trusted: true })
  await api.skills.distrust({ skill: 'demo' })
  await expect(run()).rejects.toThrow('only once the user has trusted it')
})

test('code outside the folder is not trusted, so it cannot be imported', async () => {
  const { trust, run, cwd } = await codeSkill({
    'index.ts': toolWith("async () => (await import(process.cwd() + '/other.mjs')).default"),
  })
  writeFiles(cwd, { 'other.mjs': "export default 'ran'" })
  await trust()
  expect(await run()).toEqual({ isError: true, text: expect.stringContaining('not among the trusted files') })
})

test('new needs are shown and need new trust; a granted secret and a declared path then reach the code', async () => {
  const { api, folder, userHome, trust, review, run } = await codeSkill({
    'SKILL.md': skillFile('needs:\n  hosts: API.example.com\n'),
    'index.ts': toolWith(
      "({ text }) => { require('fs').writeFileSync(text, ''); return `${process.env.DEMO_TOKEN?.length} ${process.env.OPENAI_API_KEY}` }",
    ),
  })
  await trust()
  writeFiles(userHome, { 'notes/old.txt': '' })
  writeFiles(folder, {
    'SKILL.md': skillFile('needs:\n  hosts: [api.example.com]\n  paths: [~/notes]\n  secrets: [DEMO_TOKEN]\n'),
  })
  expect(await review()).toMatchObject({
    state: 'changed',
    newNeeds: { hosts: [], paths: ['~/notes'], secrets: ['DEMO_TOKEN'] },
  })
  await trust()
  await api.tools.grantSecret({ skillPath: folder, name: 'DEMO_TOKEN', value: 'twelve-chars' })
  expect(await run({ text: join(userHome, 'notes/new.txt') })).toEqual({ text: '12 undefined' })
  expect(existsSync(join(userHome, 'notes/new.txt'))).toBe(true)

  writeFiles(folder, { 'SKILL.md': skillFile('needs:\n  hosts: ["*"]\n') })
  await expect(review()).rejects.toThrow('hosts.0: expected a host')
})

test('code reaches a host that it declared without a question, and no other', async () => {
  const [declared, other] = [
    await serve((_, response) => response.end('sunny')),
    await serve((_, response) => response.end()),
  ]
  const { trust, run, questions } = await codeSkill({
    'SKILL.md': skillFile(`needs:\n  hosts: ["${declared.host}"]\n`),
    'index.ts': toolWith('async ({ text }) => (await fetch(text)).text()'),
  })
  await trust()
  expect(await run({ text: declared.url })).toEqual({ text: 'sunny' })
  expect(questions).toEqual([])
  await run({ text: other.url })
  expect(other.hits).toEqual([])
})

test('the built-in skills are sound, and their code runs in a chat with no trust step', async () => {
  const { api, cwd, model } = await testApp()
  const skills = await api.skills.list({})
  expect(skills).toHaveLength(readdirSync(join(resourcesDir, 'skills')).length)
  expect(skills.filter(({ status, problems }) => status !== 'ready' || problems.length > 0)).toEqual([])
  expect((await api.skills.reviewCode({ skill: 'weather' })).needs.hosts).toEqual([
    'api.open-meteo.com',
    'geocoding-api.open-meteo.com',
  ])

  model.queue(select('weather'), select('calculator'), call('calculate', { expression: '0.1 + 0.2' }), 'Done.')
  await api.chats.run({ chatId: (await api.chats.create({ cwd })).id, text: 'Add' })
  expect(toolNames(model.requests[3])).toEqual(['select_skill', 'get_weather', 'calculate'])
  expect(model.requests[3].messages.at(-1).content).toBe('0.3')
})
