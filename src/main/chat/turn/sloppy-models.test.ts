import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { skillFile, testChat } from '../../../testing/chat-bench.ts'
import { call, select, toolNames } from '../../../testing/model-server.ts'

const files = { 'a.txt': 'one\ntwo\nthree\n' }
const read = call('read_file', { path: 'a.txt' })
const resultsIn = (messages: any[]) => messages.filter(({ role }) => role === 'tool')

test('arguments in a near type are taken, by the app and by a code skill', async () => {
  const { say, model, api } = await testChat({ files })
  const changes = JSON.stringify([{ path: 'memory/tea.md', content: '- Likes tea.', delete: 'false' }])
  model.queue(
    call('update_agent', { intent: 'Remember', changes }),
    call('read_file', { file_path: 'a.txt', offset: '2', limit: null }),
    call('calculate', { expression: 42 }),
  )
  const results = resultsIn((await say('Go')).messages)
  expect(results.map(({ isError }) => isError)).toEqual([false, false, false])
  expect(results[1].content).not.toContain('one')
  expect(await api.agents.pending({})).toHaveLength(1)
})

test.each([' read_file', 'Read', 'ReadFile', 'functions.read_file'])(
  'a call of %j is one of read_file',
  async (name) => {
    const { say, model } = await testChat({ files })
    model.queue(call(name, { limit: 2, path: 'a.txt' }), call(name, { path: 'a.txt' }))
    const { messages } = await say('Go')
    expect(messages[1]).toMatchObject({ toolCalls: [{ name: 'read_file', mainArgument: 'path' }] })
    expect(resultsIn(messages)).toMatchObject([1, 2].map(() => ({ toolName: 'read_file', isError: false })))
  },
)

test('a near name of a skill resolves where there is one match', async () => {
  const names = ['writing-plans', 'acme:pdf', 'zeta:pdf']
  const skills = names.map((name, n) => [`skills/s${n}/SKILL.md`, skillFile(name, 'Text.')])
  const { say, model, chats, chatId } = await testChat({ files: Object.fromEntries(skills) })
  model.queue(select('superpowers:writing-plans'), select('Git Release'), select('fetch_url'), select('pdf'))
  expect(resultsIn((await say('Go')).messages).map(({ isError }) => isError)).toEqual([false, false, false, true])
  expect((await chats.context({ chatId })).skills).toEqual(['writing-plans', 'git-release', 'web'])
})

test('a skill that is called as a tool is selected, unless it is switched off', async () => {
  const { say, model, api, lastRequest } = await testChat()
  await api.skills.setSwitch({ skill: 'weather', switch: 'enabled', on: false })
  model.queue(call('Calculator', { operation: 'multiply', numbers: [6, 7] }), call('weather', { city: 'Oslo' }))
  expect(resultsIn((await say('Go')).messages)).toMatchObject([
    { toolName: 'select_skill', isError: false },
    { toolName: 'weather', isError: true },
  ])
  expect(toolNames(lastRequest())).toEqual(['select_skill', 'calculate'])
})

test('a reply that is only JSON selects the skill that it names, and blank lines do not open an answer', async () => {
  const { say, model } = await testChat()
  model.queue({ content: '\n{"name": "calculator", "arguments": {"query": "6 * 7"}}' }, { content: '\n\n    42' })
  const { messages, text } = await say('Go')
  expect([resultsIn(messages), text]).toMatchObject([[{ toolName: 'select_skill', isError: false }], '    42'])
})

test("a model's copy of a message's time stamp is no part of its answer", async () => {
  const { say, model } = await testChat()
  const stamp = '[Sent Mon 2030-01-07 18:14 +00:00 UTC]'
  model.queue(`${stamp}\n\nIt ends in ${stamp}.\n\n${stamp}`)
  expect((await say('Go')).text).toBe(`It ends in ${stamp}.`)
})

test('a label before a title is dropped', async () => {
  const { say, model, chats, chatId } = await testChat({ watch: true })
  model.sideScript = () => '**Title:** "Herons"'
  await say('Go')
  await expect.poll(async () => (await chats.get({ chatId })).title).toBe('Herons')
})

test("a call of an unselected skill's tool selects it, and its instructions come with the result", async () => {
  const { say, model, lastRequest } = await testChat({ files })
  model.queue(read)
  await say('Go')
  expect(lastRequest().messages.at(-1).content).toMatch(/three.*selected the skill files.*# Files/s)
  expect(toolNames(lastRequest())).toContain('edit_file')
})

test("an MCP server's tool is reached under another agent's name for it, with near types", async () => {
  const { model, api } = await testChat()
  const script = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-everything/dist/index.js')
  const config = JSON.stringify({ mcpServers: { demo: { command: process.execPath, args: [script] } } })
  const { proposalId } = await api.tools.addMcpServers({ agentId: 'default', config })
  const { id, hash } = await api.agents.proposal({ id: proposalId })
  await api.agents.apply({ id, hash, confirmHighRisk: true })
  model.queue(call('mcp__demo__get-sum', { a: '2', b: '40' }))
  const { messages } = await api.chats.run({ chatId: 'test', text: 'Add', allow: ['mcp'] })
  expect(resultsIn(messages)).toMatchObject([{ toolName: 'demo__get-sum', content: expect.stringContaining('42') }])
})

test('a skill selected earlier in the same reply serves the call, and a disabled one does not', async () => {
  const { say, model, api, chats, chatId } = await testChat({
    files: { ...files, 'skills/reader/SKILL.md': skillFile('reader', 'Read.') },
  })
  await api.skills.setSwitch({ skill: 'shell', switch: 'enabled', on: false })
  model.queue({ calls: [select('reader'), read, call('bash', { command: 'ls' })].flatMap(({ calls }) => calls!) })
  expect(resultsIn((await say('Go', ['shell'])).messages).map(({ isError }) => isError)).toEqual([false, false, true])
  expect((await chats.context({ chatId })).skills).toEqual(['reader'])
})

test.each([
  ['one call', [read], 5],
  ['two calls in turn', [read, call('search_files')], 9],
])('a model that repeats %s is told, and then stopped', async (_, circle, requests) => {
  const { say, model } = await testChat({ files })
  model.script = () => circle[(model.requests.length - 1) % circle.length]!
  const { ending, messages } = await say('Go')
  expect(ending).toMatchObject({ reason: 'failed', failure: { text: expect.stringContaining('read_file') } })
  expect(model.requests).toHaveLength(requests)
  const reads = resultsIn(messages).filter(({ toolName }) => toolName === 'read_file')
  expect(reads.map(({ content }) => content.includes('same call'))).toEqual([false, false, true, true, true])
})

test('the same result between different edits is no repeat', async () => {
  const { say, model, sent } = await testChat({ files })
  for (let n = 0; n < 6; n++) model.queue(call('write_file', { path: `${n}.txt`, content: 'x' }), read)
  expect((await say('Go', ['files'])).ending.reason).toBe('done')
  expect(sent()).not.toContain('same call')
})

test('a call that the output limit cut off is reported as lost, also on /continue', async () => {
  const { say, model, lastRequest, sent, cwd } = await testChat()
  const cut = { ...call('write_file', '{"path":"a.txt","content":"It was a dark'), finish: 'length' }
  model.queue(cut, cut, cut)
  expect((await say('Write a novel')).ending.reason).toBe('length')
  model.queue(call('write_file', { path: 'a.txt', content: 'Part 1' }))
  await say('/continue', ['files'])
  expect(model.requests[3].messages.at(-1).content).toMatch(/write_file.*lost.*in parts/s)
  expect(sent()).not.toContain('exactly where it ended')
  expect(lastRequest().messages.at(-1).role).toBe('tool')
  expect(readFileSync(join(cwd, 'a.txt'), 'utf8')).toBe('Part 1')
})

test('a call written as text that cannot be run is sent back, and is never the answer', async () => {
  const { say, model } = await testChat()
  const broken = '<tool_call>{"name": "read_file", "arguments": {"path": </tool_call>'
  model.queue(broken, broken, broken)
  expect((await say('Go')).ending.reason).toBe('failed')
  expect(model.requests[1].messages.at(-1).content).toContain('nothing ran')
  expect((await say('/retry')).text).toBe('Done.')
})

test.each([0, 3])('a finished request does not come back as live, %i turns later', async (turns) => {
  const errand = { 'skills/errand/SKILL.md': skillFile('errand', 'Do this now: $ARGUMENTS') }
  const { say, sent, lastRequest } = await testChat({ files: errand })
  await say('/errand empty the OUTBOX folder')
  expect(lastRequest().messages.at(-1).content).toContain('Do this now: empty the OUTBOX folder')
  for (let turn = 0; turn < turns; turn++) await say('Thanks')
  expect(lastRequest().messages[0].content).not.toContain('OUTBOX')
  await say('/compact')
  await say('Hello')
  expect(sent()).not.toContain('Do this now: empty')
  expect(lastRequest().messages[0].content).toMatch(/Active skill: errand\n\n.*not a new request/)
  for (const { content } of lastRequest().messages) expect(content).not.toMatch(/^\/errand/)
})
