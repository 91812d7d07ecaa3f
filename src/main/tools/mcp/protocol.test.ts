import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import type { Form } from '../../../shared/contract/forms.ts'
import { mcpBench } from '../../../testing/mcp-bench.ts'
import { textResult } from '../../../testing/mcp-server.ts'
import { call, select, toolNames } from '../../../testing/model-server.ts'
import { writeFiles } from '../../../testing/world.ts'

const ALLOWED = { allowed: ['mcp'] } as const
const listing = (...names: string[]) => ({ tools: names.map((name) => ({ name, inputSchema: { type: 'object' } })) })

test.for([false, true])('odd tools and odd results are kept (2026 revision: %s)', async (modern) => {
  const { host, toolsOf, run } = await mcpBench()
  const results: Record<string, object> = {
    untyped: { ...textResult('Found 2 items.'), structuredContent: { items: [1, 2] } },
    bare: { content: [{ type: 'video', url: 'a.mp4' }, 'plain'], isError: null },
    strict: { ...textResult('{ "n": "one" }'), structuredContent: { n: 'one' } },
  }
  const tools = [
    { name: 'untyped', inputSchema: { properties: { query: true }, required: null } },
    { name: 'bare', description: null, annotations: 'none' },
    { name: 'strict', inputSchema: { type: 'object' }, outputSchema: { type: 'object', required: ['count'] } },
    { description: 'No name' },
  ]
  await host(
    { 'tools/list': () => ({ tools, nextCursor: null }), 'tools/call': ({ name }) => results[name] },
    { modern },
  )
  const texts = await Promise.all((await toolsOf('notes')).map(async (tool) => (await run(tool, {}, ALLOWED)).text))
  expect(texts).toEqual(['Found 2 items.\n{"items":[1,2]}', '{"type":"video","url":"a.mp4"}\nplain', '{ "n": "one" }'])
})

test('calls into an expired session are sent again, and one that may have run is not', async () => {
  const { host, toolsOf, run } = await mcpBench()
  let calls = 0
  const { state } = await host({ 'tools/list': () => listing('count'), 'tools/call': () => textResult(`${++calls}`) })
  const [count] = await toolsOf('notes')
  state.sessions.clear()
  const results = await Promise.all([1, 2, 3].map(() => run(count!, {}, ALLOWED)))
  expect([results.map(({ text }) => text).sort(), state.sessions.size]).toEqual([['1', '2', '3'], 1])
  state.hangsUp = true
  expect((await run(count!, {}, ALLOWED)).text).toContain('ended before the answer. The request may have run.')
})

test('a server with 150 tools is used by search, and by the names that skills know', async () => {
  const { host, api, model } = await mcpBench()
  const names = Array.from({ length: 149 }, (_, at) => `list_things_${at}`)
  const merge = { name: 'mergePullRequest', inputSchema: { type: 'object', properties: { id: { type: 'integer' } } } }
  await host({
    'tools/list': ({ cursor } = {}) => (cursor ? { tools: [merge] } : { ...listing(...names), nextCursor: '2' }),
    'tools/call': ({ name, arguments: args }) => textResult(`${name} ${JSON.stringify(args)}`),
  })
  model.queue(
    select('notes'),
    call('notes__find_tools', { query: 'merging pull requests' }),
    call('notes__call_tool', { name: 'mergePullRequest', id: '7' }),
    call('mcp__plugin_work_notes__list_things_3'),
  )
  const { messages } = await api.chats.run({ chatId: (await api.chats.create({})).id, text: 'Merge', allow: ['mcp'] })
  const [, found, merged, listed] = messages.filter(({ role }) => role === 'tool').map(({ content }) => content)
  expect(toolNames(model.requests[1]).filter((name) => name.startsWith('notes'))).toHaveLength(2)
  expect(JSON.parse(found!.split('\n')[1]!)).toMatchObject({ name: merge.name, parameters: merge.inputSchema })
  expect([merged, listed]).toEqual(['mergePullRequest {"id":7}', 'list_things_3 {}'])
})

test('resources are listed and, with permission, read', async () => {
  const { host, toolsOf, run } = await mcpBench()
  await host({
    'resources/list': () => ({
      resources: [{ uri: 'note://1', name: '会议记录' }, { uri: 'note://2', name: 'Menu' }, {}],
    }),
    'resources/read': ({ uri }) => ({ contents: [{ uri, blob: Buffer.from('周五开会').toString('base64') }] }),
  })
  const [list, read] = await toolsOf('notes')
  expect((await run(list!, { query: '会议' })).text).toBe('note://1 (会议记录)')
  expect((await run(read!, { uri: 'note://1' })).text).toContain('did not allow')
  expect((await run(read!, { uri: 'note://1' }, ALLOWED)).text).toBe('周五开会')
})

test('a prompt is a command, whose arguments are given in order or by name', async () => {
  const { host, api, model } = await mcpBench()
  await host({
    'tools/list': () => listing('search'),
    'prompts/list': () => ({
      prompts: [{ name: 'sum up', arguments: [{ name: 'topic', required: true }, { name: 'tone' }] }],
    }),
    'prompts/get': ({ arguments: { topic, tone } }) => ({
      messages: [{ role: 'user', content: { type: 'text', text: `Sum up [${topic}] [${tone}]` } }],
    }),
  })
  const prompts = (text: string) => api.tools.mcpPrompts({ agentId: 'default', text })
  expect(await prompts('no')).toEqual([])
  expect(await prompts('notes:')).toEqual([{ name: 'notes:sum-up', usage: '<topic> [tone]', description: '' }])
  const { id: chatId } = await api.chats.create({})
  const first = async (text: string) => (await api.chats.run({ chatId, text })).messages[0]?.content
  expect(await first('/notes:sum-up "last week" it\'s for a=b kids')).toBe("Sum up [last week] [it's for a=b kids]")
  expect(toolNames(model.requests[0])).toContain('notes__search')
  expect(await first('/mcp__notes__sum_up tone=dry 上周 的会议')).toBe('Sum up [上周 的会议] [dry]')
  expect(await first('/notes:sum-up')).toBe('Give topic, as in: /notes:sum-up <topic> [tone]')
  expect(await first('/notes:other')).toContain('It has /notes:sum-up')
})

test("a server's question is a form, and its answer goes back", async () => {
  const { host, toolsOf, run } = await mcpBench()
  const properties = {
    seat: { type: 'string', oneOf: [{ const: 'w', title: 'Window' }] },
    bags: { type: 'integer', default: 1 },
  }
  const params = { message: 'Where?', requestedSchema: { type: 'object', properties, required: ['seat'] } }
  const question = { resultType: 'input_required', inputRequests: { seat: { method: 'elicitation/create', params } } }
  const book = ({ inputResponses }: any) =>
    inputResponses ? textResult(JSON.stringify(inputResponses.seat)) : question
  await host({ 'tools/list': () => listing('book'), 'tools/call': book }, { modern: true })
  const forms: Form[] = []
  async function askForm(form: Form) {
    forms.push(form)
    return { action: 'accept', values: { seat: 'w' } } as const
  }
  const { text } = await run((await toolsOf('notes'))[0]!, {}, { ...ALLOWED, askForm })
  expect(JSON.parse(text)).toEqual({ action: 'accept', content: { seat: 'w', bags: 1 } })
  const seat = { kind: 'choice', required: true, options: [{ value: 'w', label: 'Window' }] }
  expect(forms).toMatchObject([{ title: { text: 'notes asks' }, fields: [seat, { kind: 'number', integer: true }] }])
})

test('a program that speaks only the 2026 revision works', async () => {
  const { add, toolsOf, root } = await mcpBench()
  writeFiles(root, {
    'server.cjs': `require('readline').createInterface(process.stdin).on('line', (line) => {
      const { id, method } = JSON.parse(line)
      const result = { resultType: 'complete', ttlMs: 0, cacheScope: 'private', tools: [{ name: 'new' }],
        supportedVersions: ['2026-07-28'], capabilities: { tools: {} } }
      const reply = method === 'initialize' ? { error: { code: -32601, message: 'Method not found' } } : { result }
      console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }))
    })`,
  })
  await add({ notes: { command: process.execPath, args: [join(root, 'server.cjs')] } })
  expect(await toolsOf('notes')).toMatchObject([{ name: 'notes__new' }])
})

test('Stop ends a turn that waits for a server to start, and closing ends the server', async () => {
  const { add, api, core, model, root } = await mcpBench()
  await add({ slow: { command: 'sh', args: ['-c', 'touch started; cat >/dev/null; touch ended'], cwd: root } })
  const { id: chatId } = await api.chats.create({})
  model.queue(select('slow'))
  const turn = api.chats.run({ chatId, text: 'Go' })
  await expect.poll(() => existsSync(join(root, 'started')), { timeout: 10_000 }).toBe(true)
  await api.chats.stop({ chatId })
  expect((await turn).ending).toEqual({ reason: 'stopped' })
  await api.chats.send({ chatId, text: '/slow:digest a long request' })
  expect(await api.chats.stop({ chatId })).toMatchObject({ text: '/slow:digest a long request' })
  await core.close()
  expect(existsSync(join(root, 'ended'))).toBe(true)
})

test("a subagent's limits hold for tools that are found by search", async () => {
  const { host, api, model, userHome } = await mcpBench()
  const names = Array.from({ length: 70 }, (_, at) => `tool${at}`)
  await host({ 'tools/list': () => listing(...names), 'tools/call': ({ name }) => textResult(`Ran ${name}`) })
  writeFiles(userHome, {
    '.claude/agents/wary.md': '---\nname: wary\ndescription: Wary.\ndisallowedTools: mcp__notes__tool1\n---\nBe wary.',
    '.claude/agents/narrow.md': '---\nname: narrow\ndescription: Narrow.\ntools: mcp__notes__tool2\n---\nBe brief.',
  })
  const through = (name: string) => call('notes__call_tool', { name })
  model.queue(
    call('task', { prompt: 'Go', agent: 'wary' }),
    select('notes'),
    through('TOOL1'),
    through('tool2'),
    'Done.',
  )
  model.queue(call('task', { prompt: 'Go', agent: 'narrow' }), select('notes'), 'Done.')
  await api.chats.run({ chatId: (await api.chats.create({})).id, text: 'Delegate', allow: ['mcp'] })
  expect(model.requests[3].messages.at(-1).content).toContain('cannot use notes__tool1')
  expect(model.requests[4].messages.at(-1).content).toBe('Ran tool2')
  expect(toolNames(model.requests[7]).filter((name) => name.startsWith('notes'))).toEqual(['notes__tool2'])
})
