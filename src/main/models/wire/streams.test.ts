import fc from 'fast-check'
import { expect, test } from 'vitest'
import { type Answer, delta, finished, result, sse, stream, user, wiredModel } from '../../../testing/wire.ts'
import { ContextOverflow } from '../service.ts'

const part = (index: number | undefined, id: string | undefined, name: string | undefined, args: unknown) =>
  delta({ tool_calls: [{ index, id, function: { name, arguments: args } }] })
const _ = undefined

test.each<[string, object[]]>([
  ['in order', [part(0, 'x', 'a', ''), part(0, _, _, '{"n":1}'), part(1, 'y', 'b', '{"n":2}')]],
  ['interleaved', [part(0, 'x', 'a', '{"n"'), part(1, 'y', 'b', '{"n"'), part(0, _, _, ':1}'), part(1, _, _, ':2}')]],
  ['without an index', [part(_, 'x', 'a', '{"n"'), part(_, _, _, ':1}'), part(_, 'y', 'b', '{"n":2}')]],
  ['all at index 0', [part(0, 'x', 'a', '{"n":1}'), part(0, 'y', 'b', '{"n"'), part(0, _, _, ':2}')]],
  ['with an id that changes', [part(0, 'x', 'a', '{"n"'), part(0, 'x2', _, ':1}'), part(1, 'y', 'b', '{"n":2}')]],
  ['with blank ids', [part(0, '', 'a', '{"n":1}'), part(1, '', 'b', '{"n":2}')]],
  ['with one id for all', [part(0, 'x', 'a', '{"n"'), part(1, 'x', 'b', '{"n":2}'), part(0, 'x', _, ':1}')]],
  ['with neither id nor index', [part(_, _, 'a', '{"n":1}'), part(_, _, 'b', '{"n":2}')]],
  [
    'with names that come late',
    [part(0, 'x', _, '{"n"'), part(0, _, 'a', ':1}'), part(1, 'y', _, ''), part(1, 'y', 'b', '{"n":2}')],
  ],
  ['with the name in every delta', [part(0, 'x', 'a', '{"n"'), part(0, 'x', 'a', ':1}'), part(1, 'y', 'b', '{"n":2}')]],
  ['with arguments as objects', [part(0, 'x', 'a', { n: 1 }), part(1, 'y'.repeat(90), 'b', { n: 2 })]],
])('tool calls %s are put together', async (_name, parts) => {
  const { ask, answer } = await wiredModel()
  answer(stream(...parts, finished('stop')))
  const { toolCalls } = (await ask()).message
  expect(toolCalls.map((call) => call.name + call.arguments)).toEqual(['a{"n":1}', 'b{"n":2}'])
  expect(new Set(toolCalls.map(({ id }) => id)).size).toBe(2)
  for (const { id } of toolCalls) expect(id).toMatch(/^.{1,40}$/)
})

test('two calls of one tool stay two, and empty arguments read as {}', async () => {
  const { ask, answer } = await wiredModel()
  answer(
    stream(part(0, '', 'a', '{"n":1}'), part(0, '', 'a', '{"n":2}'), part(1, 'z', 'b', ''), finished('tool_calls')),
  )
  expect((await ask()).message.toolCalls.map((call) => call.arguments)).toEqual(['{"n":1}', '{"n":2}', '{}'])
})

test('an id that an earlier turn used is replaced', async () => {
  const { ask, answer } = await wiredModel()
  answer(stream(part(0, 'call_0', 'a', '{}'), finished('tool_calls')))
  const earlier = { role: 'assistant' as const, content: '', toolCalls: [{ id: 'call_0', name: 'a', arguments: '{}' }] }
  const reply = await ask({ messages: [user('Hi'), earlier, result('call_0')] })
  expect(reply.message.toolCalls[0]?.id).toMatch(/^call_\w{32}$/)
})

test('any text and arguments survive being split at any bytes', async () => {
  const { ask, answer } = await wiredModel()
  const texts = fc.array(fc.string({ unit: 'grapheme' }), { maxLength: 5 })
  const property = fc.asyncProperty(texts, fc.json(), fc.integer({ min: 1, max: 60 }), async (pieces, args, size) => {
    const argumentParts = args.match(/.{1,3}/gsu)!.map((piece) => part(0, _, _, piece))
    const events = [...pieces.map((content) => delta({ content })), part(0, 'x', 'a', ''), ...argumentParts, finished()]
    const bytes = Buffer.from(events.map(sse).join(''))
    answer((response) => {
      for (let at = 0; at < bytes.length; at += size) response.write(bytes.subarray(at, at + size))
      response.end()
    })
    expect((await ask()).message).toMatchObject({ content: pieces.join(''), toolCalls: [{ arguments: args }] })
  })
  await fc.assert(property, { seed: 5, numRuns: 25 })
})

test('null chunks and missing choices are passed over', async () => {
  const { ask, answer, progress } = await wiredModel()
  answer(
    stream(
      null,
      {},
      { choices: [] },
      { choices: [{ delta: null }] },
      delta({ content: 'Hi', tool_calls: null }),
      finished(),
    ),
  )
  expect(await ask()).toEqual({ message: { role: 'assistant', content: 'Hi', toolCalls: [] }, finish: 'stop' })
  expect(progress.map(({ type }) => type)).toEqual(['request', 'text'])
})

test('calls cut by the length limit are never returned', async () => {
  const { ask, answer } = await wiredModel()
  answer(stream(part(0, 'x', 'a', '{"n":1}'), finished('length')))
  expect(await ask()).toMatchObject({ finish: 'length', message: { toolCalls: [] } })
})

const counts = { prompt_tokens: 100, completion_tokens: 7 }
test.each<[string, object]>([
  ['OpenAI', { choices: [], usage: { ...counts, prompt_tokens_details: { cached_tokens: 60 } } }],
  ['DeepSeek', { choices: [], usage: { ...counts, prompt_cache_hit_tokens: 60 } }],
  ['Kimi', { choices: [{ usage: { ...counts, cached_tokens: 60 } }] }],
])('usage is read as %s reports it', async (_name, chunk) => {
  const { ask, answer } = await wiredModel()
  answer(stream(delta({ content: 'Hi' }), finished(), chunk))
  expect((await ask()).usage).toEqual({ inputTokens: 100, outputTokens: 7, cachedTokens: 60 })
})

test('usage of zero counts as none', async () => {
  const { ask, answer } = await wiredModel()
  answer(stream(delta({ content: 'Hi' }), finished('stop', { prompt_tokens: 0, completion_tokens: 0 })))
  expect((await ask()).usage).toBeUndefined()
})

test('the cost comes from the provider, or else from the catalog, or stays unknown', async () => {
  const { ask, answer } = await wiredModel({ preset: 'openai', api: 'chat', model: 'gpt-4o' })
  const usage = { prompt_tokens: 2000, completion_tokens: 100, prompt_tokens_details: { cached_tokens: 1000 } }
  for (const each of [{ ...usage, cost: 0.5 }, usage, usage])
    answer(stream(delta({ content: 'Hi' }), finished('stop', each)))
  expect((await ask()).usage?.cost).toBe(0.5)
  expect((await ask()).usage?.cost).toBeCloseTo((1000 * 2.5 + 1000 * 1.25 + 100 * 10) / 1e6, 8)
  expect((await ask({}, { model: 'unheard-of' })).usage?.cost).toBeUndefined()
})

test.each<[string, object[]]>([
  ['a finish reason', [finished('model_context_window_exceeded')]],
  ['length with no output', [finished('length', { prompt_tokens: 9999, completion_tokens: 0 })]],
  ['usage above the window', [delta({ content: 'Hi' }), finished('stop', { prompt_tokens: 10_001 })]],
])('overflow that shows only as %s is noticed', async (_name, events) => {
  const { ask, answer } = await wiredModel({ preset: 'glm' })
  answer(stream(...events))
  await expect(ask()).rejects.toBeInstanceOf(ContextOverflow)
})

test('a small output limit spent on hidden reasoning is no overflow', async () => {
  const { ask, answer } = await wiredModel()
  answer(stream(finished('length', { prompt_tokens: 50, completion_tokens: 0 })))
  expect((await ask({ maxOutputTokens: 64 })).finish).toBe('length')
})

test('a connection is reused after a reply, and one that stays open after [DONE] is not waited for', async () => {
  const { ask, answer } = await wiredModel()
  const ports: unknown[] = []
  const replying =
    (ends: boolean): Answer =>
    (response) => {
      ports.push(response.socket?.remotePort)
      response.write(`${sse(delta({ content: 'Hi' }))}${sse(finished())}data: [DONE]\n\n`)
      if (ends) response.end()
    }
  for (const ends of [true, true, true, false]) {
    answer(replying(ends))
    expect((await ask()).message.content).toBe('Hi')
  }
  expect(new Set(ports).size).toBeLessThan(3)
})

test('a stream with CRLF, comments and no last blank line reads the same', async () => {
  const { ask, answer } = await wiredModel()
  const events = `: ping\n\n${sse(delta({ content: 'Hi' }))}${sse(finished())}`.trimEnd().replaceAll('\n', '\r\n')
  answer((response) => response.end(`\uFEFF${events}`))
  expect(await ask()).toMatchObject({ message: { content: 'Hi' }, finish: 'stop' })
})
