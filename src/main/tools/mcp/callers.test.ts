import { join } from 'node:path'
import { expect, test } from 'vitest'
import { mcpBench } from '../../../testing/mcp-bench.ts'
import { textResult } from '../../../testing/mcp-server.ts'
import { writeFiles } from '../../../testing/world.ts'
import type { Tool } from '../../base/tool.ts'

const TOOLS = { tools: [{ name: 'book', inputSchema: { type: 'object' } }] }
const FORM = { message: 'Who?', requestedSchema: { type: 'object', properties: { who: { type: 'string' } } } }

/** Two chats call at once, and each answers a question with its own name. */
async function callFromTwoChats({ run }: Awaited<ReturnType<typeof mcpBench>>, tool: Tool) {
  const calls = ['one', 'two'].map((who) =>
    run(tool, { who }, { chatId: who, allowed: ['mcp'], askForm: async () => ({ action: 'accept', values: { who } }) }),
  )
  return (await Promise.all(calls)).map(({ text }) => text)
}

test('of two chats that call a server at once, each gets its own question', async () => {
  const bench = await mcpBench()
  const both = Promise.withResolvers<void>()
  let calls = 0
  async function book({ inputResponses }: any) {
    if (inputResponses) return textResult(inputResponses.who.content.who)
    if (++calls === 2) both.resolve()
    await both.promise
    return { resultType: 'input_required', inputRequests: { who: { method: 'elicitation/create', params: FORM } } }
  }
  await bench.host({ 'tools/list': () => TOOLS, 'tools/call': book }, { modern: true })
  expect(await callFromTwoChats(bench, (await bench.toolsOf('notes'))[0]!)).toEqual(['one', 'two'])
})

test('an older program’s question goes to the call that waits for it, not to the latest', async () => {
  const bench = await mcpBench()
  writeFiles(bench.root, {
    'server.cjs': `const calls = []
const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }))
const finish = ({ id }, text) => send({ id, result: { content: [{ type: 'text', text }] } })
require('readline').createInterface(process.stdin).on('line', (line) => {
  const { id, method, params, result } = JSON.parse(line)
  const serverInfo = { name: 'old', version: '1' }
  if (method === 'initialize') send({ id, result: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo } })
  if (method === 'tools/list') send({ id, result: ${JSON.stringify(TOOLS)} })
  if (result) finish(calls[0], result.content?.who === calls[0].who ? 'own answer' : 'wrong answer')
  if (method !== 'tools/call' || calls.push({ id, ...params.arguments }) < 2) return
  send({ id: 'q', method: 'elicitation/create', params: ${JSON.stringify(FORM)} })
  setTimeout(finish, 50, calls[1], 'not asked')
})`,
  })
  await bench.add({ old: { command: process.execPath, args: [join(bench.root, 'server.cjs')] } })
  const results = await callFromTwoChats(bench, (await bench.toolsOf('old'))[0]!)
  expect(results.sort()).toEqual(['not asked', 'own answer'])
})
