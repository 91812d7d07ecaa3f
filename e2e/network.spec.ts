import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { call, select } from '../src/testing/model-server.ts'
import { answer, expectReply, replies, send } from './support/chat.ts'
import { expect, test } from './support/test.ts'

test('pages and MCP servers are reached through the system proxy, redirects included', async ({ launch, world }) => {
  // It is its own proxy too: a request that is meant for a proxy has a full address.
  const asked: string[] = []
  async function respond(request: IncomingMessage, response: ServerResponse) {
    asked.push(request.url!)
    const { pathname } = new URL(request.url!, origin)
    if (!pathname.endsWith('/')) return void response.writeHead(307, { location: `${pathname}/` }).end()
    if (pathname === '/page/') return void response.writeHead(200, { 'content-type': 'text/plain' }).end('A page')
    const server = new McpServer({ name: 'remote', version: '1' })
    server.registerTool('ping', {}, () => ({ content: [] }))
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined })
    await server.connect(transport)
    await transport.handleRequest(request, response)
  }
  const site = createServer((request, response) => void respond(request, response)).unref()
  await once(site.listen(0, '127.0.0.1'), 'listening')
  const host = `127.0.0.1:${(site.address() as AddressInfo).port}`
  const origin = `http://${host}`
  const { electron, page, api } = await launch()
  await electron.evaluate(({ app }, proxy) => app.setProxy(proxy), {
    proxyRules: host,
    proxyBypassRules: `<-loopback>;${new URL(world.env.OPENAI_BASE_URL!).host}`,
  })

  world.model.queue(select('web'), call('fetch_url', { url: `${origin}/page` }), 'Read.')
  await send(page, 'Read the page')
  await answer(page, 'Allow once')
  await expectReply(page, 'Read.')
  expect(world.model.requests.at(-1).messages.at(-1).content).toBe(`Redirected to ${origin}/page/\n\nA page`)
  expect(asked).toEqual([`${origin}/page`, `${origin}/page/`])

  const config = JSON.stringify({ remote: { url: `${origin}/mcp` } })
  const { proposalId } = await api.tools.addMcpServers({ agentId: 'default', config })
  const { id, hash } = await api.agents.proposal({ id: proposalId })
  await api.agents.apply({ id, hash, confirmHighRisk: true })
  expect(await api.tools.testMcpServer({ agentId: 'default', name: 'remote' })).toEqual({ tools: ['remote__ping'] })
  expect(asked).toContain(`${origin}/mcp/`)
  site.close()
})

test('requests to a model go through Chromium', async ({ launch, world: { model } }) => {
  const { page, api } = await launch()

  await test.step('a reply that is cut off is asked for again, a long one comes whole, and Stop hangs up', async () => {
    function begin(response: ServerResponse, then?: () => void) {
      response.writeHead(200, { 'content-type': 'text/event-stream' })
      response.write(`data: ${JSON.stringify({ choices: [{ delta: { content: 'Half a' } }] })}\n\n`, then)
    }
    const long = Array.from({ length: 100_000 }, (_, index) => `第${index}句。`).join('')
    model.queue({ raw: (response) => begin(response, () => response.destroy()) }, long)
    const { id: chatId } = await api.chats.create({})
    expect((await api.chats.run({ chatId, text: 'Write a lot' })).text === long).toBe(true)
    expect(model.requests).toHaveLength(2)

    const hungUp = Promise.withResolvers<void>()
    model.queue({ raw: (response) => begin(response.on('close', hungUp.resolve)) })
    await send(page, 'Talk')
    await expect(replies(page)).toContainText('Half a')
    await page.getByRole('button', { name: 'Stop', exact: true }).click()
    await hungUp.promise
    await expectReply(page, 'Half a')
  })

  await test.step('a stopped reply is not read on, whenever between two chunks the stop comes', async () => {
    const { id: chatId } = await api.chats.create({})
    for (let round = 0; round < 25; round++) {
      const [flowing, closed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()]
      let chunks = 0
      function raw(response: ServerResponse) {
        response.writeHead(200, { 'content-type': 'text/event-stream' })
        const timer = setInterval(() => {
          response.write('data: {"choices":[{"delta":{"content":"a"}}]}\n\n')
          if (++chunks === 20) flowing.resolve()
        }, 2)
        response.on('close', () => closed.resolve(clearInterval(timer)))
      }
      model.queue({ raw })
      await api.chats.send({ chatId, text: 'Talk' })
      await flowing.promise
      await api.chats.stop({ chatId })
      const atStop = chunks
      await closed.promise
      // Chromium would read 16 KB more, which is over 300 of these.
      expect(chunks - atStop).toBeLessThan(250)
    }
  })

  await test.step('a redirect is not followed', async () => {
    const before = model.requests.length
    const location = `${model.url}/chat/completions?moved`
    model.queue({ raw: (response) => void response.writeHead(307, { location }).end() })
    const { id: chatId } = await api.chats.create({})
    const outcome = await api.chats.run({ chatId, text: 'Hello' }).catch(String)
    expect(JSON.stringify(outcome)).toContain('redirect')
    expect(model.requests).toHaveLength(before + 1)
  })
})
