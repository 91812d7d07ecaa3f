import { expect, test } from 'vitest'
import { delta, finished, lookup, refusal, result, stream, user, wiredModel } from '../../../testing/wire.ts'
import type { ModelMessage, ModelReply } from '../service.ts'

const callDelta = delta({ tool_calls: [{ index: 0, id: 'c1', function: { name: 'lookup', arguments: '{}' } }] })
const foreign: ModelMessage = {
  role: 'assistant',
  content: '',
  toolCalls: [{ id: 'c1', name: 'lookup', arguments: '{}' }],
}

/** The history after a reply, as it comes back from the database. */
const after = ({ message }: Pick<ModelReply, 'message'>): ModelMessage[] => [
  user('Hi'),
  JSON.parse(JSON.stringify(message)),
  result('c1'),
]

test('reasoning is read once from either field, and goes back in the field it came in', async () => {
  const { ask, answer, sent } = await wiredModel()
  answer(
    stream(
      delta({ reasoning_content: '', reasoning: 'Hm' }),
      delta({ reasoning_content: 'm.', reasoning: 'm.' }),
      callDelta,
      finished(),
    ),
  )
  const reply = await ask()
  expect(reply.message.reasoning).toBe('Hmm.')
  await ask({ messages: after(reply) })
  expect(sent().messages[2].reasoning).toBe('Hmm.')
  await ask({ messages: after(reply) }, { model: 'another' })
  expect(JSON.stringify(sent())).not.toContain('Hmm.')
})

test.each([
  ['deepseek', ''],
  ['kimi', '(not recorded)'],
])('%s always gets reasoning_content, "%s" if it is unknown', async (preset, standIn) => {
  const { ask, sent } = await wiredModel({ preset })
  await ask({ messages: [...after({ message: foreign }), { ...foreign, reasoning: 'Known' }, result('c1')] })
  expect([sent().messages[2].reasoning_content, sent().messages[4].reasoning_content]).toEqual([standIn, 'Known'])
})

test("Gemini's signature is echoed even after tools are added, and foreign calls get its stand-in", async () => {
  const { ask, answer, sent } = await wiredModel({ preset: 'gemini' })
  const extra_content = { google: { thought_signature: 'signed' } }
  answer(stream(callDelta, delta({ tool_calls: [{ extra_content }] }), finished('stop')))
  const messages = after(await ask())
  await ask({ messages, tools: [lookup, { ...lookup, name: 'added' }] })
  expect(sent().messages[2].tool_calls[0].extra_content).toEqual(extra_content)
  await ask({ messages }, { model: 'another' })
  expect(sent().messages[2].tool_calls[0].extra_content.google.thought_signature).toBe(
    'skip_thought_signature_validator',
  )
})

const block = { type: 'reasoning.text', index: 0, format: 'anthropic-claude-v1' }
const sealed = { type: 'reasoning.encrypted', index: 1, data: 'opaque' }
const signedReply = stream(
  delta({ reasoning: 'Think', reasoning_details: [{ ...block, text: 'Think' }] }),
  delta({ reasoning: 'ing', reasoning_details: [{ ...block, text: 'ing', signature: '' }] }),
  delta({ reasoning_details: [{ ...block, signature: 'sig' }, sealed] }),
  callDelta,
  finished('tool_calls'),
)

test("Claude's signed reasoning goes back whole and in order, but only after the same prefix", async () => {
  const { ask, answer, sent } = await wiredModel({ preset: 'openrouter', model: 'anthropic/claude-opus-4.5' })
  answer(signedReply)
  const messages = after(await ask())
  await ask({ messages })
  expect(sent().messages[2].reasoning_details).toEqual([{ ...block, text: 'Thinking', signature: 'sig' }, sealed])

  for (const change of [{ system: 'Be formal.' }, { tools: [] }, { messages: messages.with(0, user('A summary')) }]) {
    await ask({ messages, ...change })
    expect(Object.keys(sent().messages[2])).toEqual(['role', 'content', 'tool_calls'])
  }
})

test('a refused signature is left out and the request sent again', async () => {
  const { ask, answer, sent } = await wiredModel()
  answer(signedReply, refusal(400, 'Invalid `signature` in `thinking` block'))
  expect((await ask({ messages: after(await ask()) })).message.content).toBe('Hello')
  expect(sent().messages[2]).not.toHaveProperty('reasoning_details')
})

const reasoningItem = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'opaque' }
const done = (item: object) => ({ type: 'response.output_item.done', item })
const responseEvents = [
  { type: 'response.reasoning_summary_text.delta', delta: 'Hmm.' },
  done(reasoningItem),
  done({ type: 'reasoning', id: 'rs_without_content', summary: [] }),
  { type: 'response.output_text.delta', delta: 'Looking.' },
  done({ type: 'message', phase: 'commentary' }),
  done({ type: 'function_call', id: 'fc_1', call_id: 'c1', name: 'lookup', arguments: '{"q":1}' }),
]
const usage = { input_tokens: 50, output_tokens: 9, input_tokens_details: { cached_tokens: 20 } }
const completed = { type: 'response.completed', response: { usage } }

test('OpenAI is reached through the Responses API, storing nothing and replaying encrypted reasoning', async () => {
  const { ask, answer, sent, server } = await wiredModel({ preset: 'openai' })
  answer(stream(...responseEvents, completed), stream(completed))
  const reply = await ask()
  expect(reply).toMatchObject({
    message: {
      content: 'Looking.',
      reasoning: 'Hmm.',
      toolCalls: [{ id: 'c1', name: 'lookup', arguments: '{"q":1}' }],
    },
    usage: { inputTokens: 50, outputTokens: 9, cachedTokens: 20 },
  })
  await ask({ messages: after(reply) })
  expect(server.seen[1]?.path).toBe('/v1/responses')
  expect(sent()).toMatchObject({ instructions: 'Be kind.', store: false, include: ['reasoning.encrypted_content'] })
  expect(sent().tools[0]).toMatchObject({ type: 'function', name: 'lookup', strict: false })
  expect(sent().input).toEqual([
    user('Hi'),
    reasoningItem,
    { type: 'message', role: 'assistant', content: 'Looking.', phase: 'commentary' },
    { type: 'function_call', call_id: 'c1', name: 'lookup', arguments: '{"q":1}' },
    { type: 'function_call_output', call_id: 'c1', output: 'found' },
  ])
})

test('a model that takes tools only on the Responses API is moved there', async () => {
  const { ask, answer, server } = await wiredModel()
  answer(
    refusal(400, 'Function tools are not supported for this model in /v1/chat/completions. Please use /v1/responses.'),
  )
  answer(stream(...responseEvents, completed), stream(completed))
  await ask()
  await ask()
  expect(server.seen.map(({ path }) => path)).toEqual(['/v1/chat/completions', '/v1/responses', '/v1/responses'])
})

test('cut, failed, incomplete and oversized responses are told apart', async () => {
  const { ask, answer, retries } = await wiredModel({ api: 'responses' })
  const failed = (code: string) => stream({ type: 'response.failed', response: { error: { code, message: 'No' } } })
  const incomplete = { type: 'response.incomplete', response: { incomplete_details: { reason: 'max_output_tokens' } } }
  answer(
    stream(...responseEvents),
    failed('server_error'),
    stream(...responseEvents, incomplete),
    failed('context_length_exceeded'),
  )
  expect(await ask()).toMatchObject({ finish: 'length', message: { toolCalls: [] } })
  expect(retries().map(({ cause }) => cause.key)).toEqual(['models.streamCut', 'models.serverError'])
  await expect(ask()).rejects.toThrow(/does not fit/)
})

test.each([
  [{}, undefined, {}],
  [{}, 'max', { reasoning_effort: 'high' }],
  [{ preset: 'gemini', model: 'gemini-3.5-flash' }, 'off', { reasoning_effort: 'minimal' }],
  [{ preset: 'openrouter' }, 'low', { reasoning: { effort: 'low' } }],
  [
    { preset: 'deepseek', model: 'deepseek-v4-pro' },
    'low',
    { thinking: { type: 'enabled' }, reasoning_effort: 'high' },
  ],
  [{ preset: 'deepseek', model: 'deepseek-v4-pro' }, 'off', { thinking: { type: 'disabled' } }],
  [{ preset: 'kimi', model: 'kimi-k2.6' }, 'high', { thinking: { type: 'enabled' } }],
  [{ preset: 'kimi', model: 'kimi-k3' }, 'max', { reasoning_effort: 'max' }],
  [{ preset: 'qwen', model: 'qwen3.6-plus' }, 'off', { enable_thinking: false }],
  [{ preset: 'llamacpp' }, 'off', { chat_template_kwargs: { enable_thinking: false } }],
  [{ preset: 'openai', model: 'gpt-6-sol' }, undefined, { reasoning: { summary: 'auto' } }],
  [{ preset: 'openai', model: 'gpt-5.2' }, 'max', { reasoning: { effort: 'xhigh', summary: 'auto' } }],
  [{ preset: 'openai', model: 'gpt-4o' }, 'high', {}],
] as const)('%o is asked for effort %s with %j', async (provider, effort, fields) => {
  const { ask, answer, sent } = await wiredModel(provider)
  answer(stream(completed, finished()))
  await ask({ effort })
  expect(Object.fromEntries(Object.entries(sent()).filter(([name]) => /reasoning|thinking|kwargs/.test(name)))).toEqual(
    fields,
  )
})

test('an organisation that may not have summaries goes without them', async () => {
  const { ask, answer, sent } = await wiredModel({ preset: 'openai', model: 'gpt-6-sol' })
  answer(refusal(400, 'Your organization must be verified to generate reasoning summaries.'), stream(completed))
  expect((await ask({ effort: 'low' })).leftOut).toBeUndefined()
  expect(sent().reasoning).toEqual({ effort: 'low' })
})
