import { expect, test, vi } from 'vitest'
import { delta, finished, lookup, refusal, result, stream, TEST_KEY, user, wiredModel } from '../../../testing/wire.ts'
import type { AssistantMessage } from '../service.ts'
import { portableSchema } from './schema.ts'

const calling = (...calls: [id: string, args: string][]): AssistantMessage => ({
  role: 'assistant',
  content: '',
  toolCalls: calls.map(([id, args]) => ({ id, name: 'lookup', arguments: args })),
})
const picture = { mediaType: 'image/png', base64: 'AAAA' }

test('a request holds one system message and an output limit, and no empty tool list', async () => {
  const { ask, sent, progress } = await wiredModel()
  await ask({ tools: [] })
  expect(sent()).toEqual({
    model: 'some-model',
    messages: [{ role: 'system', content: 'Be kind.' }, user('Hi')],
    max_tokens: 8192,
    stream: true,
    stream_options: { include_usage: true },
  })
  expect(progress[0]).toEqual({ type: 'request', body: sent() })
})

test("the client's own environment variables reach no server", async ({ onTestFinished }) => {
  onTestFinished(() => void vi.unstubAllEnvs())
  for (const name of ['ORG_ID', 'PROJECT_ID', 'ADMIN_KEY', 'API_KEY']) vi.stubEnv(`OPENAI_${name}`, 'leaked')
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'X-Team: leaked\nAuthorization: leaked')
  const { ask, server } = await wiredModel()
  await ask()
  expect(JSON.stringify(server.seen)).not.toContain('leaked')
  expect(server.seen[0]?.headers.authorization).toBe(`Bearer ${TEST_KEY}`)
})

test.each([
  [{ preset: 'deepseek' }, 'max_tokens'],
  [{ preset: 'openai', api: 'chat' as const }, 'max_completion_tokens'],
  [{ model: 'gpt-5.1' }, 'max_completion_tokens'],
])('%o gets the output limit as %s', async (provider, field) => {
  const { ask, sent } = await wiredModel(provider)
  await ask({ maxOutputTokens: 500 })
  expect(Object.entries(sent()).filter(([name]) => name.startsWith('max'))).toEqual([[field, 500]])
})

test('the output limit leaves room for the input and 15% more', async () => {
  const { ask, sent } = await wiredModel()
  await ask({ maxOutputTokens: 8000, messages: [user('word '.repeat(4800))] })
  expect(sent().max_tokens).toBeLessThan(10_000 - 6000 * 1.15)
  expect(sent().max_tokens).toBeGreaterThan(2900)
})

test('odd and long tool names go out valid and distinct, and come back as they were', async () => {
  const { ask, answer, sent } = await wiredModel()
  const names = ['files.read', 'files/read', '查询', '2fa', 'tool_2fa', `${'x'.repeat(70)}1`, `${'x'.repeat(70)}2`]
  answer((response, body) => {
    const tool_calls = body.tools.map((tool: any, index: number) => ({ index, function: { name: tool.function.name } }))
    stream(delta({ tool_calls }), finished())(response, body)
  })
  const reply = await ask({ tools: names.map((name) => ({ ...lookup, name })) })
  for (const tool of sent().tools) expect(tool.function.name).toMatch(/^[a-z_][\w-]{0,63}$/)
  expect(reply.message.toolCalls.map(({ name }) => name)).toEqual(names)
})

test('more than 128 tools are refused before anything is sent', async () => {
  const { ask, server } = await wiredModel()
  const tools = Array.from({ length: 129 }, (_, index) => ({ ...lookup, name: `tool${index}` }))
  await expect(ask({ tools })).rejects.toThrow(/129 tools.*128/)
  expect(server.seen).toEqual([])
})

test('history that would break a server is made harmless', async () => {
  const { ask, sent } = await wiredModel()
  const history = [
    user('cut \ud83d'),
    calling(),
    calling(['a', '{"q": '], ['fn.b:0', '[1]']),
    result('a', ' '),
    result('fn.b:0'),
  ]
  await ask({ messages: history })
  const [, asked, assistant, first, second, ...rest] = sent().messages
  expect(asked.content).toBe('cut \ufffd')
  expect(assistant.content).toBe('')
  expect(assistant.tool_calls.map((call: any) => call.function.arguments)).toEqual(['{}', '{}'])
  expect(first.content).toBe('(empty)')
  expect(second.tool_call_id).toMatch(/^\w+$/)
  expect([second.tool_call_id, rest]).toEqual([assistant.tool_calls[1].id, []])
})

test("a tool's images follow the whole batch of results", async () => {
  const { ask, sent } = await wiredModel()
  const withImage = { role: 'tool' as const, toolCallId: 'a', content: 'A chart', images: [picture] }
  await ask({ messages: [user('Hi'), calling(['a', '{}'], ['b', '{}']), withImage, result('b')] })
  expect(sent().messages.map(({ role }: any) => role)).toEqual(['system', 'user', 'assistant', 'tool', 'tool', 'user'])
  expect(sent().messages.at(-1).content[1].image_url.url).toBe('data:image/png;base64,AAAA')
})

test('a refusal that names the right parameter is heeded from then on', async () => {
  const { ask, answer, server } = await wiredModel()
  answer(refusal(400, "Use 'max_completion_tokens' instead."), refusal(422, 'Extra inputs: stream_options'))
  await ask({ maxOutputTokens: 300 })
  await ask({ maxOutputTokens: 300 })
  expect(server.seen).toHaveLength(4)
  expect(Object.keys(server.seen[3]?.body)).toEqual(['model', 'messages', 'tools', 'max_completion_tokens', 'stream'])
})

test('Claude through OpenRouter gets cache markers, and other models none', async () => {
  const { ask, sent } = await wiredModel({ preset: 'openrouter', model: 'anthropic/claude-sonnet-4.5' })
  await ask({ messages: [user('One'), user('Two')] })
  expect(sent().messages.map(({ content }: any) => content[0].cache_control?.type)).toEqual([
    'ephemeral',
    undefined,
    'ephemeral',
  ])
  await ask({}, { model: 'openai/gpt-4o' })
  expect(JSON.stringify(sent())).not.toContain('cache_control')
})

test('schemas lose references and tuples, and gain what strict servers want', () => {
  const schema = portableSchema({
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    $defs: { node: { type: 'object', properties: { next: { $ref: '#/$defs/node' } } } },
    properties: {
      $schema: { type: 'string', default: { $ref: 'data' } },
      tree: { $ref: '#/$defs/node', description: 'A tree' },
      pair: { type: 'array', items: [{ type: 'string' }, { type: 'number' }] },
      one: { type: 'array', prefixItems: [{ type: 'string' }], items: false },
      any: { type: ['array', 'null'] },
    },
  })
  const plainObject = { type: 'object', properties: {}, required: [] }
  expect(schema).toEqual({
    ...plainObject,
    properties: {
      $schema: { type: 'string', default: { $ref: 'data' } },
      tree: { ...plainObject, description: 'A tree', properties: { next: plainObject } },
      pair: { type: 'array', items: { anyOf: [{ type: 'string' }, { type: 'number' }] } },
      one: { type: 'array', items: { type: 'string' } },
      any: { type: ['array', 'null'], items: {} },
    },
  })
})

test('references that double at each level cannot blow a schema up', () => {
  const level = (n: number) => ({ anyOf: [{ $ref: `#/$defs/${n + 1}` }, { $ref: `#/$defs/${n + 1}` }] })
  const $defs = Object.fromEntries(Array.from({ length: 50 }, (_, n) => [n, level(n)]))
  expect(JSON.stringify(portableSchema({ $defs, properties: { x: { $ref: '#/$defs/0' } } })).length).toBeLessThan(
    20_000,
  )
})

test('a schema with choices at the top becomes one object, which requires what every choice does', () => {
  const choice = (kind: string, key: string) => ({
    properties: { kind: { const: kind }, [key]: { type: 'string' } },
    required: ['kind', key],
  })
  const allOf = [{ properties: { id: { type: 'number' } }, required: ['id'] }]
  expect(portableSchema({ allOf, oneOf: [choice('page', 'title'), choice('row', 'table')] })).toEqual({
    type: 'object',
    properties: {
      id: { type: 'number' },
      kind: { anyOf: [{ const: 'page' }, { const: 'row' }] },
      title: { type: 'string' },
      table: { type: 'string' },
    },
    required: ['id', 'kind'],
  })
})

test.each([{ preset: 'gemini' }, { model: 'google/gemini-3.5-flash' }])(
  '%o gets no lists of types',
  async (provider) => {
    const { ask, sent } = await wiredModel(provider)
    const properties = {
      text: { type: ['string', 'null'] },
      some: { type: ['string', 'array'], items: { type: 'string' } },
    }
    await ask({ tools: [{ ...lookup, parameters: { properties } }] })
    expect(sent().tools[0].function.parameters.properties).toEqual({
      text: { type: 'string', nullable: true },
      some: { anyOf: [{ type: 'string' }, { type: 'array', items: { type: 'string' } }] },
    })
  },
)

test("the usual output limit is the setting or the model's own, and gives way to the window", async () => {
  const { ask, sent, core } = await wiredModel({ preset: 'openai', api: 'chat', model: 'gpt-4o', window: '100000' })
  const limitOf = async (...args: Parameters<typeof ask>) => (await ask(...args), sent().max_completion_tokens)
  expect([await limitOf(), await limitOf({}, { model: 'gpt-5.1' })]).toEqual([16_384, 32_000])
  expect(await limitOf({ messages: [user('word '.repeat(60_000))] })).toBeUndefined()
  core.settings.update(() => ({ maxOutputTokens: 2000 }))
  expect(await limitOf()).toBe(2000)
})

test.each<[number, string, number | undefined, number]>([
  [400, 'Invalid max_tokens value, the valid range of max_tokens is [1, 4096]', 4096, 4096],
  [400, 'max_tokens: 32000 > 4096, which is the maximum for claude-3-haiku-20240307', 4096, 4096],
  [
    402,
    'Requires more credits, or fewer max_tokens. You requested up to 32000 tokens, but can only afford 5120',
    5120,
    32_000,
  ],
  [400, 'input length and `max_tokens` exceed context limit: 90000 + 32000 > 100000', 10_000, 32_000],
  [400, 'maximum context length is 100000 tokens (70000 in the messages, 32000 in the completion)', undefined, 32_000],
])('after %i "%s", the limit is %s, and then %i', async (status, message, lowered, next) => {
  const { ask, answer, server } = await wiredModel({ window: '100000' })
  answer(refusal(status, message))
  await ask()
  await ask()
  expect(server.seen.map(({ body }) => body.max_tokens)).toEqual([32_000, lowered, next])
})

test('OpenRouter always gets an output limit, so that a small balance will do', async () => {
  const { ask, sent } = await wiredModel({ preset: 'openrouter' })
  await ask({ messages: [user('word '.repeat(4800))] })
  expect(sent().max_tokens).toBeGreaterThan(2900)
})

const added = { ...lookup, name: 'added' }
const withLateTool = [
  user('Hi'),
  calling(['a', '{}'], ['b', '{}']),
  { ...result('a'), addsTools: [added] },
  result('b'),
]

test('OpenAI gets late tools as an item after the results, and the key of the chat', async () => {
  const { ask, answer, sent, core } = await wiredModel({ preset: 'openai', model: 'gpt-6-sol' })
  expect((await core.models.get({ provider: 'wired', model: 'gpt-6-sol' })).takesLateTools).toBe(true)
  answer(stream({ type: 'response.completed', response: {} }))
  await ask({ messages: withLateTool, chatKey: 'chat-1' })
  expect(sent()).toMatchObject({ tools: [{ name: 'lookup' }], prompt_cache_key: 'chat-1' })
  expect(sent().input.at(-1)).toMatchObject({ type: 'additional_tools', role: 'developer', tools: [{ name: 'added' }] })
})

test('Kimi gets late tools in a system message, and a model without a way gets them at the top', async () => {
  const { ask, sent } = await wiredModel({ preset: 'kimi', model: 'kimi-k3' })
  await ask({ messages: withLateTool })
  expect(sent().tools).toHaveLength(1)
  expect(sent().messages.at(-1)).toEqual({
    role: 'system',
    tools: [{ type: 'function', function: expect.any(Object) }],
  })
  await ask({ messages: withLateTool }, { model: 'kimi-k2.6' })
  expect([sent().tools.length, sent().messages.at(-1).role]).toEqual([2, 'tool'])
})
