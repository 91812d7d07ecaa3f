import assert from 'node:assert/strict'
import { fileURLToPath } from 'node:url'
import { call, select } from '../../src/testing/model-server.ts'
import { writeFiles } from '../../src/testing/world.ts'
import { type Figure, timing } from '../support/figures.ts'
import { openStage } from '../support/stage.ts'

const CODE_SKILL = {
  'skills/doubler/SKILL.md': '---\nname: doubler\ndescription: Double a number.\n---\nCall double.\n',
  'skills/doubler/index.ts': "export default [{ name: 'double', execute: () => String(2 * 21) }]",
}
const MCP_SERVER = fileURLToPath(import.meta.resolve('@modelcontextprotocol/server-everything/dist/index.js'))

/** Each figure is a whole turn: a request, one call, and a second request. */
export async function* measureTools(megabytes: number, runs: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const { api, model, cwd } = stage
  writeFiles(cwd, { ...CODE_SKILL, 'notes.txt': 'Some notes.' })
  await api.skills.trust({ skill: 'doubler', hash: (await api.skills.reviewCode({ skill: 'doubler' })).hash })
  assert((await api.tools.sandboxStatus({})).available, 'The sandbox is not available')
  const config = JSON.stringify({ mcpServers: { sums: { command: process.execPath, args: [MCP_SERVER] } } })
  const { proposalId } = await api.tools.addMcpServers({ agentId: 'default', config })
  const { id, hash } = await api.agents.proposal({ id: proposalId })
  await api.agents.apply({ id, hash, confirmHighRisk: true })
  const { id: chatId } = await api.chats.create({ cwd })
  model.queue(select('files'), select('shell'), select('doubler'), select('sums'))
  await api.chats.run({ chatId, text: 'Get ready.', allow: ['mcp'] })

  const turnWith = (tool: string, input: object, result: RegExp) => async (): Promise<void> => {
    model.queue(call(tool, input))
    const { messages } = await api.chats.run({ chatId, text: 'Go on.', allow: ['files', 'shell', 'mcp'] })
    assert.match(messages.find(({ role }) => role === 'tool')?.content ?? '', result)
  }
  const flood = `yes 'a line of output' | head -c ${megabytes * 1e6}; echo finished`
  yield await timing('A turn that reads a file', { runs }, turnWith('read_file', { path: 'notes.txt' }, /Some notes/))
  yield await timing('A turn with a sandboxed command', { runs }, turnWith('bash', { command: 'echo $((6*7))' }, /42/))
  yield await timing('A turn with a code skill’s call', { runs }, turnWith('double', {}, /42/))
  yield await timing(
    'A turn with a call to a local MCP server',
    { runs },
    turnWith('sums__get-sum', { a: 40, b: 2 }, /is 42/),
  )
  yield await timing(`A turn with ${megabytes} MB of output`, {}, turnWith('bash', { command: flood }, /finished/))
}
