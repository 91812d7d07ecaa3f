import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { encode } from 'gpt-tokenizer'
import { expect, test } from 'vitest'
import { mcpBench } from '../../../testing/mcp-bench.ts'
import { call, select } from '../../../testing/model-server.ts'
import { serve, toolBench } from '../../../testing/tool-bench.ts'
import { writeFiles } from '../../../testing/world.ts'

const { resolve } = createRequire(import.meta.url)
const realServer = (name: string, ...args: string[]) => ({
  command: process.execPath,
  args: [resolve(`@modelcontextprotocol/server-${name}/dist/index.js`), ...args],
})

test('the real reference servers work through a chat', async () => {
  const { add, model, cli, cwd } = await mcpBench()
  await add({ everything: realServer('everything'), disk: realServer('filesystem', cwd) })
  model.queue(
    select('everything'),
    call('everything__get-sum', { a: 40, b: 2 }),
    call('everything__get-tiny-image'),
    select('disk'),
    call('mcp__plugin_kit_Disk__write_file', { path: join(cwd, 'sum.txt'), content: '42' }),
  )
  expect((await cli(['run', 'Add up', '--allow', 'mcp'])).exitCode).toBe(0)
  expect(model.requests[2].messages.at(-1).content).toContain('is 42')
  expect(JSON.stringify(model.requests[3])).toContain('data:image/png;base64,')
  expect(readFileSync(join(cwd, 'sum.txt'), 'utf8')).toBe('42')
})

test('ten servers add under 300 tokens to the first request, and none starts', async () => {
  const { add, model, cli, root } = await mcpBench()
  await cli(['run', 'Hello'])
  const names = 'github slack postgres notion linear sentry playwright filesystem google-drive brave-search'.split(' ')
  await add(Object.fromEntries(names.map((name) => [name, { command: 'touch', args: [join(root, 'started')] }])))
  await cli(['run', 'Hello'])
  const [without, withTen] = model.requests.map((request) => JSON.stringify(request))
  expect(names.filter((name) => !withTen?.includes(name))).toEqual([])
  expect(encode(withTen!).length - encode(without!).length).toBeLessThan(300)
  expect(existsSync(join(root, 'started'))).toBe(false)
})

test('a call asks first, and a server that crashes is an error and restarts on the next use', async () => {
  const { add, toolsOf, run, answer, root, questions } = await mcpBench()
  const sdk = (path: string) => JSON.stringify(resolve(`@modelcontextprotocol/sdk/server/${path}.js`))
  writeFiles(root, {
    'server.cjs': `const server = new (require(${sdk('mcp')}).McpServer)({ name: 'a', version: '1' })
      server.registerTool('keys', {}, () => ({ content: [{ type: 'text', text: Object.keys(process.env).join() }] }))
      server.registerTool('crash', {}, () => { console.error('Out of cheese'); process.exit(1) })
      server.connect(new (require(${sdk('stdio')}).StdioServerTransport)())`,
  })
  await add({
    flaky: { command: process.execPath, args: [join(root, 'server.cjs')], env: { MY_TOKEN: 'pasted-secret' } },
  })
  const [keys, crash] = await toolsOf('flaky')
  expect((await run(crash!, {})).text).toContain('did not allow')
  answer('chat')
  expect((await run(crash!, {})).text).toMatch(/stopped.*restarts it.*Out of cheese/s)
  const { text } = await run(keys!, {})
  expect(text).toContain('MY_TOKEN')
  expect(text).not.toContain('OPENAI')
  expect(questions).toHaveLength(2)
})

test("an HTTP server gets its pasted secret, which the agent's repository never holds", async () => {
  const { add, toolsOf, run, world } = await mcpBench()
  const { url } = await serve(async (request, response) => {
    if (request.headers.authorization !== 'Bearer pasted-secret') return void response.writeHead(401).end()
    const server = new McpServer({ name: 'remote', version: '1' })
    server.registerTool('ping', {}, () => ({ content: [{ type: 'text', text: 'pong pasted-secret' }] }))
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined })
    await server.connect(transport)
    await transport.handleRequest(request, response)
  })
  await add({ remote: { url, headers: { Authorization: 'Bearer pasted-secret' } } })
  const [ping] = await toolsOf('remote')
  expect((await run(ping!, {}, { allowed: ['mcp'] })).text).toBe('pong [redacted]')
  const history = await world.git(['log', '-p'])
  expect(history).toContain('Bearer ${AUTHORIZATION}')
  expect(history).not.toContain('pasted-secret')
})

test('a server that is only proposed never starts, and one that cannot start says why', async () => {
  const { add, paste, core, api, root } = await mcpBench()
  const pending = await core.agents.withProposal(
    await paste({ a: { command: 'touch', args: [join(root, 'started')] } }),
  )
  await expect((await core.tools.mcpSkills(pending))[0]!.open()).rejects.toThrow('no MCP server named a')
  expect(existsSync(join(root, 'started'))).toBe(false)

  await add({ b: { command: 'no-such-program', env: { API_KEY: '<YOUR_KEY>' } } })
  const server = { agentId: 'default', name: 'b' }
  await expect(api.tools.testMcpServer(server)).rejects.toThrow('needs API_KEY')
  await api.tools.setMcpSecret({ agentId: 'default', server: 'b', name: 'API_KEY', value: 'now-set' })
  await expect(api.tools.testMcpServer(server)).rejects.toThrow('the program no-such-program was not found')
  await api.tools.removeMcpServer(server)
  expect(await api.tools.mcpServers({ agentId: 'default' })).toEqual([])
})

test('removing a server ends its process', async () => {
  const { add, toolsOf, api, root, cwd } = await mcpBench()
  const { command, args } = realServer('filesystem', cwd)
  await add({ disk: { command: 'sh', args: ['-c', '"$@"; touch ended', 'sh', command, ...args], cwd: root } })
  await toolsOf('disk')
  expect(existsSync(join(root, 'ended'))).toBe(false)
  await api.tools.removeMcpServer({ agentId: 'default', name: 'disk' })
  await expect.poll(() => existsSync(join(root, 'ended')), { timeout: 10_000 }).toBe(true)
})

test('a server with a misspelt key is reported, not left out', async () => {
  const { core, context } = await toolBench()
  const agent = { ...context.agent, read: async () => '{"mcpServers": {"a": {"comand": "x"}}}' }
  await expect(core.tools.mcpSkills(agent)).rejects.toThrow('give either a command or a url')
})

test('a paste stores its secrets only when it is applied, and never over one that is there', async () => {
  const { add, paste, api, core, world } = await mcpBench()
  const db = (login: string) => ({
    db: { command: 'x', args: ['server-postgres', `postgresql://${login}@localhost/app`] },
  })
  const stored = () => Promise.all(core.secrets.names().map((name) => core.secrets.get(name)))
  await api.agents.reject({ id: await paste(db('me:cancelled-1')) })
  expect([await stored(), core.secrets.redact('cancelled-1')]).toEqual([[], 'cancelled-1'])

  await add(db('postgres:postgres'))
  expect(core.secrets.redact('image: postgres')).toBe('image: postgres')
  await api.tools.removeMcpServer({ agentId: 'default', name: 'db' })
  await add(db('app_user1:app_user1'))
  expect(await stored()).toEqual(['postgres', 'app_user1'])
  expect(await world.git(['show', 'HEAD:tools/mcp.json'])).toContain('://${PASSWORD_2}:${PASSWORD_2}@')
})

test('a paste keeps its secrets for another process to apply, and deletes them if it is cancelled', async () => {
  const { paste, api, core, world } = await mcpBench()
  const server = (API_KEY: string) => ({ notes: { command: 'x', env: { API_KEY } } })
  await api.agents.reject({ id: await paste(server('cancelled-1')) })
  await world.cli(['agent', 'apply', await paste(server('wanted-1')), '--yes'])
  expect(await core.secrets.get('mcp:default:notes:API_KEY')).toBe('wanted-1')
  expect(readFileSync(core.home.secrets, 'utf8').match(/\w+-1/g)).toEqual(['wanted-1'])
})

test('an approved config with a secret written out still works, and the next paste moves the secret', async () => {
  const { add, api, core, world, agentDir } = await mcpBench()
  writeFiles(agentDir, {
    'tools/mcp.json': '{"mcpServers": {"old": {"command": "x", "env": {"MYSQL_PWD": "kept-4-me"}}}}',
  })
  await world.git(['add', '-A'])
  await world.git(['commit', '-qm', 'Add a server'])
  expect(await api.tools.mcpServers({ agentId: 'default' })).toMatchObject([{ name: 'old' }])
  await add({ next: { command: 'x' } })
  expect(await core.secrets.get('mcp:default:old:MYSQL_PWD')).toBe('kept-4-me')
})
