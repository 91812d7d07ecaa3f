import { expect, test, vi } from 'vitest'
import { openTestChat, testChat } from '../../testing/chat-bench.ts'
import { call, select, toolNames } from '../../testing/model-server.ts'
import { testWorld } from '../../testing/test-app.ts'

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
)

test('a refused image is marked, stays out after a restart, and returns with another model', async () => {
  const { model, say, world, messages, chats, chatId, sent } = await testChat({ files: { 'dot.png': PNG } })
  const refuses = (request: any) => request.model === 'scripted' && JSON.stringify(request).includes('image_url')
  model.queue(select('files'), call('read_file', { path: 'dot.png' }))
  model.script = (request) => (refuses(request) ? { status: 400, content: '参数有误' } : 'Done.')
  expect((await say('Look at dot.png')).ending).toEqual({ reason: 'done' })
  expect((await messages()).slice(-3)).toMatchObject([
    { role: 'tool', attachments: [{ unseenBy: 'scripted' }] },
    { kind: 'warning', content: expect.stringMatching(/^scripted refused an image.*参数有误/) },
    { content: 'Done.' },
  ])

  const before = model.requests.length
  await (await openTestChat(world)).say('hello')
  expect(model.requests).toHaveLength(before + 1)
  expect((await messages()).filter(({ kind }) => kind === 'warning')).toHaveLength(1)
  await chats.update({ chatId, model: { provider: 'environment', model: 'seeing' } })
  await say('And now?')
  expect(sent()).toContain('image_url')
})

test('an image that the model saw, and refuses later, is not marked as unseen', async () => {
  const { model, say, messages } = await testChat({ files: { 'dot.png': PNG } })
  model.queue(select('files'), call('read_file', { path: 'dot.png' }), 'A dot.')
  await say('Look at dot.png')
  model.script = (request) => (JSON.stringify(request).includes('image_url') ? { status: 400, content: 'No' } : 'Done.')
  await say('hello')
  expect(JSON.stringify(await messages())).toContain('refused an image')
  expect(JSON.stringify(await messages())).not.toContain('unseenBy')
})

test('a refused tool is named, and the other tools of its skill stay', async () => {
  const { model, say, messages, lastRequest, chats, chatId } = await testChat()
  model.queue(select('files'))
  model.script = (request) => (toolNames(request).includes('edit_file') ? { status: 422, content: 'No.' } : 'Done.')
  expect((await say('Go')).text).toBe('Done.')
  expect(toolNames(lastRequest())).toEqual(expect.arrayContaining(['select_skill', 'read_file', 'write_file']))
  expect((await messages()).at(-2).content).toMatch(/^scripted refused the tool edit_file,/)
  expect((await chats.context({ chatId })).tools.sort()).toEqual(toolNames(lastRequest()).sort())
})

test('the accepted requests of a search for what was refused count in the totals', async () => {
  const { model, say, chats, chatId } = await testChat()
  const usage = { prompt_tokens: 1, completion_tokens: 1 }
  let accepted = 0
  model.queue({ ...select('files'), usage })
  model.script = (request) => {
    if (toolNames(request).includes('edit_file')) return { status: 422, content: 'No.' }
    accepted++
    return { content: 'Done.', usage }
  }
  await say('Go')
  expect(accepted).toBeGreaterThan(1)
  const { inputTokens } = (await chats.get({ chatId })).totals
  // All but the last were probes, each with the system prompt and some tools.
  expect(inputTokens / (accepted - 1)).toBeGreaterThan(300)
  expect(inputTokens / (accepted - 1)).toBeLessThan(2000)
})

test("a chat's effort comes before its agent's, in the window and in the terminal", async () => {
  const { api, say, cli, chatId, chats, lastRequest } = await testChat()
  const effortSent = async () => (await say('Hi'), lastRequest().reasoning_effort)
  expect(await effortSent()).toBeUndefined()
  expect((await cli(['agent', 'effort', 'Low'])).stdout).toBe('Reasoning: Low')
  expect([await effortSent(), (await api.agents.list())[0]?.effort]).toEqual(['low', 'low'])
  expect((await say('/effort high')).text).toBe('Reasoning: High')
  expect([await effortSent(), (await chats.get({ chatId })).effort]).toEqual(['high', 'high'])
  await cli(['run', '--session', chatId, '--effort', 'default', 'Hi'])
  expect(lastRequest().reasoning_effort).toBe('low')
  expect((await say('/effort lots')).ending).toMatchObject({ failure: { text: expect.stringContaining('off, low') } })
})

test.each([{ prompt_tokens: 60_000 }, undefined])(
  'a guessed window does not compact a chat that has run larger (%o)',
  async (usage) => {
    const world = await testWorld()
    world.env.PRENTICE_CONTEXT_WINDOW = '200000'
    const { say, model, messages } = await openTestChat(world)
    model.script = () => ({ content: 'Noted.', usage })
    for (let part = 0; part < 12; part++) await say(`Part ${part}. ${'word '.repeat(4000)}`)
    delete world.env.PRENTICE_CONTEXT_WINDOW
    await say('One more')
    expect((await messages()).filter(({ kind }) => kind === 'summary')).toEqual([])
    expect(JSON.stringify(model.requests.at(-1))).toContain('Part 0.')
  },
)

test('a chat that holds a refused message can still be compacted, long after its cache has gone', async ({
  onTestFinished,
}) => {
  const { model, say, api, messages } = await testChat()
  await api.settings.update({ recentMessages: 0 })
  const unlessTaboo = (request: any) =>
    JSON.stringify(request).includes('Taboo') ? { status: 400, content: 'No.' } : 'Fine.'
  Object.assign(model, { script: unlessTaboo, sideScript: unlessTaboo })
  await say('Taboo')
  await say('word '.repeat(500))
  await say('hello')
  vi.setSystemTime(Date.now() + 3_600_000)
  onTestFinished(() => void vi.useRealTimers())
  await say('/compact')
  expect((await messages()).filter(({ kind }) => kind === 'summary')).toMatchObject([{ content: 'Fine.' }])
})
