import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { mcpBench } from '../../../../testing/mcp-bench.ts'
import { textResult } from '../../../../testing/mcp-server.ts'
import { call, select, toolNames } from '../../../../testing/model-server.ts'
import { openCore } from '../../../../testing/test-app.ts'

const NOTES = { agentId: 'default', name: 'notes' }
const ALLOWED = { allowed: ['mcp'] } as const

async function signInBench() {
  const bench = await mcpBench()
  const { api, core } = bench
  const server = await bench.host(
    {
      'tools/list': () => ({ tools: [{ name: 'whoami', inputSchema: { type: 'object' } }] }),
      'tools/call': (): object => textResult(`You hold ${server.state.issued.slice(-2).join(' and ')}`),
      'prompts/list': () => ({ prompts: [{ name: 'digest' }] }),
      'prompts/get': () => ({ messages: [{ role: 'user', content: { type: 'text', text: 'Sum up my notes.' } }] }),
    },
    { oauth: true },
  )
  return {
    ...bench,
    server,
    state: server.state,
    async signIn() {
      await fetch((await api.tools.startMcpSignIn(NOTES)).link)
      await api.tools.awaitMcpSignIn(NOTES)
    },
    storedTokens: () => server.state.issued.filter((token) => readFileSync(core.home.secrets, 'utf8').includes(token)),
  }
}

test('a chat shows a Sign in card and goes on by itself, and neither the link nor a token reaches the model', async () => {
  const { api, core, model, state, storedTokens } = await signInBench()
  const { id: chatId } = await api.chats.create({})
  const card = new Promise<string>((resolve) =>
    core.events.on('chats.turn', ({ turn }) => turn.question?.link && resolve(turn.question.link.url)),
  )
  model.queue(select('notes'), call('notes__sign_in'), call('notes__whoami'), 'Done.')
  const turn = api.chats.run({ chatId, text: 'Who am I?', allow: ['mcp'], attended: true })
  const link = new URL(await card)
  const stray = await fetch(`${link.searchParams.get('redirect_uri')}?code=1&state=of-an-older-tab`)
  expect(stray.status).toBe(404)
  expect(await (await fetch(link)).text()).toContain('You are signed in to notes')

  const { messages } = await turn
  expect(model.requests[1].messages.at(-1).content).toContain('HTTP 401')
  expect(toolNames(model.requests[2])).toContain('notes__whoami')
  expect(messages.at(-2)?.content).toBe('You hold [redacted] and [redacted]')
  const seen = JSON.stringify([messages, model.requests, await api.settings.secrets()])
  for (const hidden of [...state.issued, link.searchParams.get('state'), 'mcp-sign-in'])
    expect(seen).not.toContain(hidden)
  expect(storedTokens()).toHaveLength(2)
})

test('a prompt of a signed-out server shows the card too, and says how to sign in where nobody can', async () => {
  const { api, core, model } = await signInBench()
  const { id: chatId } = await api.chats.create({})
  const { ending } = await api.chats.run({ chatId, text: '/notes:digest' })
  expect(ending).toMatchObject({ failure: { text: expect.stringContaining('prentice mcp login notes') } })

  const card = new Promise<string>((resolve) =>
    core.events.on('chats.turn', ({ turn }) => turn.question?.link && resolve(turn.question.link.url)),
  )
  const turn = api.chats.run({ chatId, text: '/notes:digest', attended: true })
  await fetch(await card)
  expect((await turn).ending.reason).toBe('done')
  expect(model.requests[0].messages.at(-1).content).toContain('Sum up my notes.')
  expect(toolNames(model.requests[0])).toContain('notes__whoami')
})

test('calls at once from two processes refresh once, and an outage of the issuer does not end the sign-in', async () => {
  const { signIn, state, toolsOf, run, world, questions, storedTokens } = await signInBench()
  await signIn()
  const tools = [...(await toolsOf('notes')), ...(await toolsOf('notes', openCore(world).core))]
  state.accessTokens.clear()
  state.isDown = true
  expect((await run(tools[0]!, {}, ALLOWED)).text).toContain('No new token')
  state.isDown = false
  const results = await Promise.all([...tools, ...tools, ...tools].map((tool) => run(tool, {}, ALLOWED)))
  expect(results.filter(({ isError }) => isError)).toEqual([])
  expect([state.grants, questions]).toEqual([['authorization_code', 'refresh_token'], []])
  expect(storedTokens()).toEqual(state.issued.slice(2))
})

test('a call that needs more access, or whose sign-in was revoked, asks and is then sent again', async () => {
  const { signIn, state, toolsOf, run, answer, questions, storedTokens } = await signInBench()
  await signIn()
  const [whoami] = await toolsOf('notes')
  state.scope = 'write'
  answer(() => fetch(questions[0]!.link!.url).then(() => new Promise(() => {})))
  expect((await run(whoami!, {}, ALLOWED)).text).toContain('You hold')
  expect(questions).toMatchObject([{ title: { text: 'notes needs more access' }, subject: 'read write' }])

  state.accessTokens.clear()
  state.refreshTokens.clear()
  expect((await run(whoami!, {}, ALLOWED)).text).toContain('did not sign in to notes, so nothing ran')
  expect(storedTokens()).toEqual([])
})

test('an open card ends when the user signs in through Settings instead', async () => {
  const { signIn, toolsOf, run, answer } = await signInBench()
  answer(() => signIn().then(() => new Promise(() => {})))
  expect((await run((await toolsOf('notes'))[0]!, {})).text).toContain('is signed in')
  expect(await toolsOf('notes')).toMatchObject([{ name: 'notes__whoami' }])
})

test('tokens go with a sign-out, a new address or the server, also by a process that never used it', async () => {
  const { signIn, storedTokens, api, add, server, world, state } = await signInBench()
  await signIn()
  await add({ other: { command: 'x' } })
  expect(await api.tools.mcpServers(NOTES)).toMatchObject([{ signIn: 'in' }, { signIn: undefined }])
  await api.tools.signOutOfMcpServer(NOTES)
  expect(storedTokens()).toEqual([])
  await expect(api.tools.testMcpServer(NOTES)).rejects.toThrow('needs you to sign in (HTTP 401)')

  await signIn()
  await add({ notes: { url: `${server.url}/moved` } })
  await expect(api.tools.testMcpServer(NOTES)).rejects.toThrow('HTTP 401')
  await expect.poll(storedTokens).toEqual([])

  await signIn()
  const other = openCore(world)
  await other.api.tools.removeMcpServer(NOTES)
  await other.core.close()
  expect(storedTokens()).toEqual([])
  expect([state.accessTokens.size, state.refreshTokens.size]).toEqual([0, 0])
})

test('a sign-out revokes the tokens at the issuer, and deletes them here even if that is down', async () => {
  const { signIn, storedTokens, api, state } = await signInBench()
  await signIn()
  await api.tools.signOutOfMcpServer(NOTES)
  expect([state.accessTokens.size, state.refreshTokens.size]).toEqual([0, 0])

  await signIn()
  state.isDown = true
  await api.tools.signOutOfMcpServer(NOTES)
  expect(storedTokens()).toEqual([])
})

test('a server that registers nobody says how to name a client, whose secret stays out of the config', async () => {
  const { signIn, state, add, server, api, world } = await signInBench()
  state.registers = false
  await expect(signIn()).rejects.toThrow('"clientId"')
  await add({ notes: { url: server.url, oauth: { clientId: 'ours', clientSecret: 'pasted-secret' } } })
  await signIn()
  expect(await api.tools.testMcpServer(NOTES)).toEqual({ tools: ['notes__whoami'] })
  expect(await world.git(['log', '-p'])).not.toContain('pasted-secret')

  await add({ notes: { url: server.url, headers: { Authorization: 'Bearer out-of-date' } } })
  await expect(api.tools.testMcpServer(NOTES)).rejects.toThrow('refused the key in its config (HTTP 401)')
})
