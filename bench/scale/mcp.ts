import assert from 'node:assert/strict'
import { startMcpServer } from '../../src/testing/mcp-server.ts'
import { call, select } from '../../src/testing/model-server.ts'
import { type Figure, timing } from '../support/figures.ts'
import { openStage } from '../support/stage.ts'

/** Each run lists the tools anew, indexes them and searches once, in a turn of three requests. */
export async function* measureMcp(runs: number): AsyncGenerator<Figure> {
  for (const count of [150, 1500]) {
    await using stage = await openStage()
    const { api, model } = stage
    const tools = Array.from({ length: count }, (_, at) => ({
      name: `list_kind${at}_records`,
      description: `List the records of kind${at}, newest first, a page at a time.`,
      inputSchema: { type: 'object', properties: { owner: { type: 'string' }, page: { type: 'integer' } } },
    }))
    const server = await startMcpServer({ 'tools/list': () => ({ tools }) })
    const config = JSON.stringify({ records: { url: server.url } })
    const { proposalId } = await api.tools.addMcpServers({ agentId: 'default', config })
    const { id, hash } = await api.agents.proposal({ id: proposalId })
    await api.agents.apply({ id, hash, confirmHighRisk: true })
    yield await timing(`List the ${count} tools of an MCP server, and find one`, { runs }, async () => {
      await api.tools.testMcpServer({ agentId: 'default', name: 'records' })
      model.queue(select('records'), call('records__find_tools', { query: 'kind77 records' }))
      const { messages } = await api.chats.run({ chatId: (await api.chats.create({})).id, text: 'Find it.' })
      assert.match(messages.at(-2)?.content.split('\n')[1] ?? '', /list_kind77_records/)
    })
    server.close()
  }
}
