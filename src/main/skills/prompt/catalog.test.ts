import { createHash } from 'node:crypto'
import { join } from 'node:path'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { expect, test } from 'vitest'
import { nextRequest, numbered, skillText, writeSkills } from '../../../testing/skill-files.ts'
import { testApp } from '../../../testing/test-app.ts'
import { writeFiles } from '../../../testing/world.ts'

const PROSE = 'Use this skill to reconcile the accounts at the end of a month, and to explain each difference. '
  .repeat(3)
  .trim()
const hashOf = (text: string, encoding: 'hex' | 'base64' = 'hex') => createHash('sha512').update(text).digest(encoding)

function tokensOf({ selector, finder }: Awaited<ReturnType<typeof nextRequest>>) {
  return countTokens(JSON.stringify([selector, finder]))
}

async function libraryOf(names: string[], descriptionOf: (name: string) => string = () => PROSE) {
  const app = await testApp()
  writeSkills(join(app.cwd, 'skills'), names, descriptionOf)
  await app.api.skills.list({})
  return app
}

test('with only the built-in skills, the selector stands alone and is small', async () => {
  const request = await nextRequest((await testApp()).core)
  expect(request.names).toEqual(expect.arrayContaining(['calculator', 'files', 'shell', 'update-agent']))
  expect([request.finder, await request.hint('weather')]).toEqual([undefined, undefined])
  expect(tokensOf(request)).toBeLessThan(450)
})

test.each([
  [10, true, `ledger-3: ${PROSE}\n`],
  [25, true, 'to explain each difference. Use this skill to reconcile the accounts at the end of a month…\n'],
  [50, true, 'ledger-3: Use this skill to reconcile the accounts at the end of a month, and…\n'],
  [200, true, 'The other skills are named in skill_name.'],
  [700, false, 'Hundreds more skills are not listed, on ledger'],
])('steps down to fit %i skills', async (count, namesAll, text) => {
  const { core } = await libraryOf(numbered('ledger', count))
  const request = await nextRequest(core)
  expect(request.selector.description).toContain(text)
  expect(request.selector.description).toContain('weather: Current weather and the forecast for a city.')
  expect(request.names?.includes(`ledger-${count - 1}`) ?? false).toBe(namesAll)
  expect(request.finder !== undefined).toBe(count > 10)
  expect(tokensOf(request)).toBeLessThan(2000)
  expect(tokensOf(await nextRequest(core, { contextWindow: 8000 }))).toBeLessThan(800)
  expect((await request.select(`ledger-${count - 1}`)).text).toContain(`How to ledger-${count - 1}.`)
})

test.each([
  ['Chinese', (name: string) => `${name}：${'每月月底核对账目，并逐项解释差异产生的原因。'.repeat(4)}`],
  ['hashes', (name: string) => hashOf(name)],
  [
    'random letters',
    (name: string) =>
      hashOf(name, 'base64')
        .toLowerCase()
        .replace(/[^a-z]+/g, ' ')
        .trim(),
  ],
  ['emoji', () => '🧾🦩🪅'.repeat(12)],
])('keeps near its budget with descriptions of %s', async (_, descriptionOf) => {
  const { core } = await libraryOf(
    numbered('x', 40).map((name) => hashOf(name).slice(0, 12)),
    descriptionOf,
  )
  for (const contextWindow of [8000, 14_000, 20_000]) {
    expect(tokensOf(await nextRequest(core, { contextWindow }))).toBeLessThan((contextWindow / 10) * 1.15)
  }
})

test('pinned and recently used skills keep their descriptions, and the text stands still', async () => {
  const { core, api } = await libraryOf(numbered('ledger', 200))
  await api.skills.setSwitch({ skill: 'ledger-7', switch: 'pinned', on: true })
  const { selector } = await nextRequest(core, { recentlyUsed: ['ledger-9', 'files', 'gone'] })
  expect(selector.description.match(/^ledger-\d+(?=: )/gm)).toEqual(['ledger-7', 'ledger-9'])
  await api.skills.refresh({})
  expect((await nextRequest(core, { recentlyUsed: ['files', 'ledger-9'] })).selector).toEqual(selector)
})

test('a very long description is shortened, and L0 serves as the short one', async () => {
  const { core, cwd } = await libraryOf(['long'], () => 'word '.repeat(400))
  const request = await nextRequest(core)
  expect(/^long: .*…$/m.exec(request.selector.description)?.[0].length).toBeLessThan(1040)
  expect(request.finder).toBeDefined()
  writeSkills(join(cwd, 'skills'), numbered('ledger', 30), () => PROSE)
  writeFiles(cwd, { 'skills/layers/SKILL.md': skillText('layers', PROSE, '', '## L0：Closes the books') })
  await core.skills.catchUp()
  expect((await nextRequest(core)).selector.description).toContain('layers: Closes the books\n')
})

test('find_skills serves each query, and the hint suggests from the message', async () => {
  const { core, cwd } = await libraryOf(numbered('ledger', 200))
  writeFiles(join(cwd, 'skills'), {
    'tuner/SKILL.md': skillText('tuner', 'Tunes pianos.'),
    'secret/SKILL.md': skillText('secret', 'Tunes pianos.', 'disable-model-invocation: true'),
    'off/SKILL.md': skillText('off', 'Tunes pianos.', 'status: disabled'),
  })
  const { find, finder, hint } = await nextRequest(core)
  const found = await find('reconcile accounts month end difference', 'piano')
  expect(found).toMatch(/^tuner: Tunes pianos\.$/m)
  expect(found).toMatch(/^ledger-/m)
  expect(found).not.toMatch(/^(secret|off):/m)
  expect(await find('zzzz')).toContain('No skill matches')
  await expect(finder!.run({}, {} as any)).rejects.toThrow('queries must be a list')
  expect(await hint('My piano sounds flat')).toMatch(/\ntuner: Tunes pianos\.$/)
  expect(countTokens((await hint('reconcile the accounts'))!)).toBeLessThan(280)
  expect(await hint('zzzz')).toBeUndefined()
})

test('ten MCP servers add under 300 tokens', async () => {
  const { core, api } = await testApp()
  const before = tokensOf(await nextRequest(core))
  const mcpServers = Object.fromEntries(
    numbered('server', 10).map((name) => [name, { command: 'no-such-program', description: PROSE }]),
  )
  await core.agents.commitSwitch('default', {
    intent: 'Test',
    path: 'tools/mcp.json',
    rewrite: () => JSON.stringify({ mcpServers }),
  })
  const request = await nextRequest(core)
  expect(request.names).toContain('server-9')
  expect(tokensOf(request) - before).toBeLessThan(300)
  expect(await api.skills.search({ query: 'reconcile', limit: 1 })).toMatchObject([{ scope: 'mcp' }])
})
