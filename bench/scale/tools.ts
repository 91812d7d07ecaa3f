import assert from 'node:assert/strict'
import { fileURLToPath } from 'node:url'
import { startMcpServer } from '../../src/testing/mcp-server.ts'
import { call, type ScriptedReply } from '../../src/testing/model-server.ts'
import { writeFiles } from '../../src/testing/world.ts'
import { counted, type Figure } from '../support/figures.ts'
import { createWriter } from '../support/generated-text.ts'
import { openStage, type Stage } from '../support/stage.ts'
import { timeSteps } from '../window/probes.ts'
import { CHAT_ROW, screen } from '../window/use.ts'
import { drive } from './driver.ts'
import { turnJob } from './turn-job.ts'

const CODE_SKILL = {
  'skills/doubler/SKILL.md': '---\nname: doubler\ndescription: Double a number.\n---\nCall double.\n',
  'skills/doubler/index.ts': "export default [{ name: 'double', execute: () => String(2 * 21) }]",
}
const MCP_SERVER = fileURLToPath(import.meta.resolve('@modelcontextprotocol/server-everything/dist/index.js'))

async function addServers({ api }: Stage, mcpServers: object): Promise<void> {
  const { proposalId } = await api.tools.addMcpServers({ agentId: 'default', config: JSON.stringify({ mcpServers }) })
  const { id, hash } = await api.agents.proposal({ id: proposalId })
  await api.agents.apply({ id, hash, confirmHighRisk: true })
}

/** The least that a turn with each kind of tool takes. */
export async function* measureCalls(): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const { api } = stage
  writeFiles(stage.cwd, { ...CODE_SKILL, 'notes.txt': '42' })
  await api.skills.trust({ skill: 'doubler', hash: (await api.skills.reviewCode({ skill: 'doubler' })).hash })
  assert((await api.tools.sandboxStatus({})).available, 'The sandbox is not available')
  await addServers(stage, { sums: { command: process.execPath, args: [MCP_SERVER] } })
  const job = (name: string, skill: string, reply: ScriptedReply) =>
    turnJob(stage, name, { skill, calls: () => [reply], result: /"content":"[^"]*\b42\b/ })
  yield* drive(stage, 'one call', [
    job('Reading a file', 'files', call('read_file', { path: 'notes.txt' })),
    job('A sandboxed command', 'shell', call('bash', { command: 'echo $((6*7))' })),
    job('A code skill', 'doubler', call('double')),
    job('A local MCP server', 'sums', call('sums__get-sum', { a: 40, b: 2 })),
  ])
}

export async function* measureOutput(kilobytes: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const command = `yes 'a line of output' | head -c ${kilobytes * 1000}; echo; echo $((6*7))`
  const job = (name: string, ...calls: ScriptedReply[]) =>
    turnJob(stage, name, { skill: 'shell', calls: () => calls, result: /\\n42\b/ })
  yield* drive(stage, counted(kilobytes, 'KB of output'), [
    job('A command', call('bash', { command })),
    job('A background command', call('bash', { command, background: true }), call('job_output', { job: 1 })),
  ])
}

export async function* measureMcp(count: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const write = createWriter(count)
  const tools = Array.from({ length: count }, (_, at) => ({
    name: `list_kind${at}_records`,
    description: `List the records of kind${at}. ${write(200)}`,
    inputSchema: { type: 'object', properties: { owner: { type: 'string' }, page: { type: 'integer' } } },
  }))
  using cleanUp = new DisposableStack()
  const server = cleanUp.adopt(await startMcpServer({ 'tools/list': () => ({ tools }) }), ({ close }) => close())
  await addServers(stage, { records: { url: server.url } })
  yield* drive(stage, counted(count, 'MCP tools'), [
    {
      name: 'Listing a server’s tools',
      library: () => stage.api.tools.testMcpServer({ agentId: 'default', name: 'records' }),
      cli: () => ['mcp', 'test', 'records', '--json'],
      async window({ page }) {
        const row = '[aria-label=records]'
        await timeSteps(page, screen('Settings'), [CHAT_ROW, 'Tools and access'], [row, ''])
        return timeSteps(page, [`${row} button`, 'Test'], [row, ' tools'])
      },
    },
    turnJob(stage, 'Finding one', {
      skill: 'records',
      calls: () => [call('records__find_tools', { query: 'kind77 records' })],
      result: /list_kind77_records/,
    }),
  ])
}

export async function* measureSubagents(count: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const calls = Array.from({ length: count }, (_, at) => ({ name: 'task', arguments: { prompt: `Job ${at}` } }))
  const write = createWriter(count)
  yield* drive(stage, counted(count, 'subagents'), [
    turnJob(stage, 'A turn that hands out tasks', {
      skill: 'subagents',
      calls: () => [{ calls }, ...calls.map(() => ({ content: `A report. ${write(2000)}` }))],
      result: /A report\./,
    }),
  ])
}
