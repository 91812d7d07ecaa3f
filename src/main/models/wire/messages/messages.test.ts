import { once } from 'node:events'
import { expect, test, vi } from 'vitest'
import { claudeReply, messageEvents } from '../../../../testing/messages-api.ts'
import { json, lookup, result, TEST_KEY, user, wiredModel } from '../../../../testing/wire.ts'
import { ContextOverflow, type ModelMessage } from '../../service.ts'

const text = (said: string) => ({ type: 'text', text: said })
const thought = (thinking: string) => ({ type: 'thinking', thinking, signature: `signed ${thinking}` })
const use = (id: string) => ({ type: 'tool_use', id, name: 'lookup', input: { q: id } })
const cached = { cache_control: { type: 'ephemeral' } }
const picture = { mediaType: 'image/png', base64: 'AAAA' }
const failure = (type: string, message: string) => ({ type: 'error', error: { type, message } })

async function claude(model = 'claude-sonnet-4-6') {
  const wired = await wiredModel({ preset: 'anthropic', model, window: '200000' })
  const ask: typeof wired.ask = (...args) => (wired.answer(claudeReply([text('Hello')])), wired.ask(...args))
  return { ...wired, askAnything: ask }
}

test('a saved Anthropic provider is reached through the Messages API, with its own key alone', async ({
  onTestFinished,
}) => {
  onTestFinished(() => void vi.unstubAllEnvs())
  for (const name of ['API_KEY', 'AUTH_TOKEN']) vi.stubEnv(`ANTHROPIC_${name}`, 'leaked')
  vi.stubEnv('ANTHROPIC_CUSTOM_HEADERS', 'X-Team: leaked')
  const { askAnything, server } = await claude()
  expect((await askAnything()).message).toEqual({ role: 'assistant', content: 'Hello', toolCalls: [] })
  expect(JSON.stringify(server.seen)).not.toMatch(/leaked|authorization/)
  expect(server.seen).toEqual([
    {
      path: '/v1/messages',
      headers: expect.objectContaining({ 'x-api-key': TEST_KEY, 'anthropic-version': '2023-06-01' }),
      body: {
        model: 'claude-sonnet-4-6',
        max_tokens: 32_000,
        system: [{ ...text('Be kind.'), ...cached }],
        tools: [
          { name: 'lookup', description: 'Looks up.', input_schema: { type: 'object', properties: {}, required: [] } },
        ],
        messages: [{ role: 'user', content: [{ ...text('Hi'), ...cached }] }],
        stream: true,
      },
    },
  ])
})

test('thinking goes back in its place, images go inside results, and both ends of the new part are cached', async () => {
  const { ask, askAnything, answer, sent } = await claude()
  const blocks = [
    thought('One'),
    text('Looking.'),
    use('a'),
    { type: 'redacted_thinking', data: 'x' },
    thought('Two'),
    use('b'),
  ]
  answer(
    claudeReply(blocks, 'tool_use', { input_tokens: 5, cache_read_input_tokens: 900, cache_creation_input_tokens: 95 }),
  )
  const { message, usage } = await ask()
  expect(message).toMatchObject({
    content: 'Looking.',
    reasoning: 'One\n\nTwo',
    toolCalls: [{ arguments: '{"q":"a"}' }, { id: 'b' }],
  })
  expect(usage).toMatchObject({ inputTokens: 1000, cachedTokens: 900, cacheWriteTokens: 95, outputTokens: 20 })

  const first = { role: 'user', content: 'Hi' } as const
  const messages: ModelMessage[] = [
    first,
    JSON.parse(JSON.stringify(message)),
    { ...result('a'), images: [picture] },
    result('b'),
    user('Go'),
  ]
  await askAnything({ messages })
  const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } }
  expect(sent().messages).toEqual([
    { role: 'user', content: [{ ...text('Hi'), ...cached }] },
    { role: 'assistant', content: blocks },
    {
      role: 'user',
      content: [
        { type: 'tool_result', tool_use_id: 'a', content: [text('found'), image] },
        { type: 'tool_result', tool_use_id: 'b', content: [text('found')] },
        { ...text('Go'), ...cached },
      ],
    },
  ])

  // A signature holds only after the very same messages.
  await askAnything({ messages: messages.with(0, { ...first, images: [picture] }) })
  expect(sent().messages[1].content).toEqual([text('Looking.'), use('a'), use('b')])
})

test('a late tool is added in a system message, and the list of tools does not change', async () => {
  const { askAnything, server, sent } = await claude('claude-opus-5-5')
  await askAnything()
  await askAnything({ messages: [{ ...user('Hi'), addsTools: [{ ...lookup, name: 'added' }] }, user('Go')] })
  const [before, after] = server.seen
  expect([after?.body.tools, after?.headers['anthropic-beta']]).toEqual([before?.body.tools, 'inline-tools-2026-09-15'])
  expect(before?.headers['anthropic-beta']).toBe('inline-tools-2026-09-15')
  expect(sent().messages).toMatchObject([
    { role: 'user', content: [text('Hi'), text('Go')] },
    {
      role: 'system',
      content: [{ type: 'tool_addition', tool: { type: 'tool_definition', definition: { name: 'added' } }, ...cached }],
    },
  ])
})

const adaptive = { type: 'adaptive', display: 'summarized' }

test.each([
  ['claude-opus-5', 'max', adaptive, { effort: 'max' }],
  ['claude-opus-5', 'off', { type: 'disabled' }, undefined],
  ['claude-opus-5-5', 'off', adaptive, { effort: 'low' }],
  ['claude-opus-5-5', undefined, adaptive, undefined],
  ['claude-haiku-4-5', 'medium', { type: 'enabled', budget_tokens: 8192 }, undefined],
  ['claude-sonnet-4-5', 'medium', { type: 'enabled', budget_tokens: 8192 }, undefined],
] as const)('%s is asked for effort %s in the way that it takes', async (model, effort, thinking, config) => {
  const { askAnything, sent } = await claude(model)
  await askAnything({ effort })
  expect([sent().thinking, sent().output_config]).toEqual([thinking, config])
})

test('overload, cut streams, lost calls, overflow and wrong keys are told apart', async () => {
  const { ask, answer, retries } = await claude()
  answer(
    json(failure('overloaded_error', 'Overloaded'), 529),
    messageEvents(failure('overloaded_error', 'Overloaded')),
    messageEvents({ type: 'message_start', message: {} }),
    claudeReply([use('a')], 'max_tokens'),
    json(failure('invalid_request_error', 'prompt is too long: 210000 tokens > 200000 maximum'), 400),
    json(failure('authentication_error', 'invalid x-api-key'), 401),
  )
  expect((await ask()).lostCall).toEqual({ name: 'lookup' })
  expect(retries().map(({ cause }) => cause.key)).toEqual([
    'models.serverError',
    'models.serverError',
    'models.streamCut',
  ])
  await expect(ask()).rejects.toBeInstanceOf(ContextOverflow)
  await expect(ask()).rejects.toThrow(/did not accept the API key/)
})

test('Stop hangs up', async () => {
  const { ask, answer } = await claude()
  const stop = new AbortController()
  let closed: Promise<unknown> | undefined
  answer((response) => {
    closed = once(response, 'close')
    const start = { type: 'content_block_start', index: 0, content_block: text('Half') }
    response.write(`event: ${start.type}\ndata: ${JSON.stringify(start)}\n\n`)
  })
  const onProgress = ({ type }: { type: string }) => type === 'text' && stop.abort('stopped')
  await expect(ask({}, { signal: stop.signal, onProgress })).rejects.toBe('stopped')
  await expect(closed).resolves.toEqual([])
})
