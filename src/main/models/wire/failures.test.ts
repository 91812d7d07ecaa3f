import { once } from 'node:events'
import { expect, test } from 'vitest'
import {
  type Answer,
  delta,
  finished,
  json,
  refusal,
  sse,
  startWireServer,
  stream,
  TEST_KEY,
  wiredModel,
} from '../../../testing/wire.ts'
import { ContextOverflow } from '../service.ts'

const partial = delta({ content: 'Half' })
const hang: Answer = (response) => response.write(sse(partial))

test.each<[string, Answer, string]>([
  ['a stream that ends early', stream(partial), 'streamCut'],
  ['a reset', (response) => response.write(sse(partial), () => response.destroy()), 'streamBroken'],
  ['a reset before any answer', (response) => response.destroy(), 'unreachable'],
  ['malformed JSON', (response) => response.end(`${sse(partial)}data: {"cho\n\n`), 'streamBroken'],
  ['an error inside the stream', stream(partial, { error: { message: 'Overloaded' } }), 'serverError'],
  ['a finish of network_error', stream(partial, finished('network_error')), 'oddFinish'],
  ['a 503', refusal(503, 'Busy'), 'serverError'],
  ['a rate limit that speaks of length', refusal(429, 'Rate limit: reduce the length of the messages'), 'rateLimited'],
])('%s is retried in view, and the partial reply is dropped', async (_name, failure, key) => {
  const { ask, answer, retries } = await wiredModel()
  answer(failure)
  expect((await ask()).message.content).toBe('Hello')
  expect(retries()).toMatchObject([{ attempt: 1, cause: { key: `models.${key}` } }])
})

test.each<[string, Answer]>([
  ['mid-stream', hang],
  ['before its headers', () => {}],
])('a server that stalls %s is given up on', async (_name, stall) => {
  const { ask, answer } = await wiredModel({ idleSeconds: 0.05 })
  answer(stall, stall, stall, stall)
  await expect(ask()).rejects.toThrow(/sent nothing for 0.05 seconds/)
})

test('retries end, with the cause', async () => {
  const { ask, answer, server } = await wiredModel()
  answer(...Array(5).fill(refusal(500, 'Out of memory')))
  await expect(ask()).rejects.toThrow(/had an error.*Out of memory/)
  expect(server.seen).toHaveLength(4)
})

test('a long Retry-After is honoured, and Stop ends the wait', async () => {
  const { ask, answer, retries } = await wiredModel()
  const stop = new AbortController()
  answer(refusal(429, 'Slow down', { 'retry-after': '90' }))
  const asking = ask(
    {},
    { signal: stop.signal, onProgress: ({ type }) => type === 'retry' && setTimeout(() => stop.abort('stopped')) },
  )
  await expect(asking).rejects.toBe('stopped')
  expect(retries()[0]?.waitMs).toBe(90_000)
})

test('Stop in mid-stream is never taken for a whole reply', async () => {
  const { ask, answer, retries } = await wiredModel({ omitsFinishReason: true })
  const stop = new AbortController()
  answer(hang)
  await expect(
    ask({}, { signal: stop.signal, onProgress: ({ type }) => type === 'text' && stop.abort('stopped') }),
  ).rejects.toBe('stopped')
  expect(retries()).toEqual([])
})

test.each([true, false])('Stop hangs up, so that the server stops writing (it has begun: %s)', async (hasBegun) => {
  const { ask, answer } = await wiredModel()
  const stop = new AbortController()
  let closed: Promise<unknown> | undefined
  answer((response) => {
    closed = once(response, 'close')
    if (hasBegun) response.write(sse(partial))
    else stop.abort('stopped')
  })
  const onProgress = ({ type }: { type: string }) => type === 'text' && stop.abort('stopped')
  await expect(ask({}, { signal: stop.signal, onProgress })).rejects.toBe('stopped')
  await expect(closed).resolves.toEqual([])
})

test('a provider can be excused from giving finish reasons', async () => {
  const { ask, answer } = await wiredModel({ omitsFinishReason: true })
  answer(stream(partial))
  expect((await ask()).message.content).toBe('Half')
})

test.each<[string, Answer, RegExp]>([
  ['a wrong key', refusal(401, `Incorrect API key: ${TEST_KEY}`), /did not accept the API key.*\[redacted\]/],
  ['a wrong Gemini key', json([{ error: { message: 'API key not valid.' } }], 400), /API key not valid/],
  ['spent quota', json({ error: { message: 'Check billing', code: 'insufficient_quota' } }, 429), /quota.*used up/],
  ["GLM's spent quota", json({ error: { code: '1308', message: '已达到使用上限' } }, 429), /quota.*used up/],
  ['a wait of hours', refusal(429, 'Later', { 'retry-after': '7200' }), /120 minutes/],
  ['an unknown model', refusal(404, 'No such model'), /has no model some-model/],
  [
    'a web page',
    (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Hi'),
    /text\/html instead of a stream/,
  ],
  ['plain JSON', json({ ok: true }), /application\/json instead of a stream/],
  ['an unknown finish reason', stream(partial, finished('content_filter')), /early: content_filter/],
])('%s fails at once, with a message that names it', async (_name, failure, message) => {
  const { ask, answer, server } = await wiredModel()
  answer(failure)
  await expect(ask()).rejects.toThrow(message)
  expect(server.seen).toHaveLength(1)
})

test('a server that is not running is named', async () => {
  const { ask, server, retries } = await wiredModel()
  server.close()
  await expect(ask()).rejects.toThrow(new RegExp(`Cannot reach ${server.url}.*ECONNREFUSED`))
  expect(retries()).toEqual([])
})

test('a redirect is not followed', async () => {
  const { ask, answer } = await wiredModel()
  const elsewhere = await startWireServer()
  answer(json({}, 307, { location: `${elsewhere.url}/chat/completions` }))
  await expect(ask()).rejects.toThrow(`redirects to ${elsewhere.url}`)
  expect(elsewhere.seen).toEqual([])
})

test.each<[Answer, object]>([
  [
    refusal(400, "This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens."),
    { contextWindow: 8192, requestTokens: 9000 },
  ],
  [
    refusal(400, 'prompt is too long: 210000 tokens > 200000 maximum'),
    { contextWindow: 200_000, requestTokens: 210_000 },
  ],
  [
    json(
      [{ error: { message: 'The input token count (12) exceeds the maximum number of tokens allowed (10).' } }],
      400,
    ),
    { contextWindow: 10, requestTokens: 12 },
  ],
  [
    json({ error: { message: 'request exceeds the available context size', n_prompt_tokens: 5000, n_ctx: 4096 } }, 400),
    { contextWindow: 4096, requestTokens: 5000 },
  ],
  [refusal(400, 'Range of input length should be [1, 30720]'), { contextWindow: 30_720 }],
  [refusal(400, 'Your request exceeded model token limit: 262144'), { contextWindow: 262_144 }],
  [json({ error: { message: 'Too much', code: 'context_length_exceeded' } }, 400), {}],
  [json({ object: 'error', message: 'Please reduce the length of the messages' }, 400), {}],
  [stream({ error: { message: 'Your input exceeds the context window' } }), {}],
  [refusal(500, 'tokens to keep is greater than the context length'), {}],
  [refusal(400, 'Prompt exceeds max length'), {}],
  [refusal(400, 'Prompt too long'), {}],
  [refusal(400, 'context window exceeds limit'), {}],
  [refusal(400, 'maximum prompt length is 131072'), { contextWindow: 131_072 }],
  [refusal(413, 'Payload'), {}],
])('overflow %# is recognised, with the sizes that it tells', async (failure, reported) => {
  const { ask, answer } = await wiredModel()
  answer(failure)
  const error = await ask().catch((thrown) => thrown)
  expect(error).toBeInstanceOf(ContextOverflow)
  expect(error.reported).toEqual(reported)
})

test("Gemini's wait is read from the body", async () => {
  const { ask, answer, retries } = await wiredModel()
  const details = [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '0.017s' }]
  answer(json([{ error: { code: 429, message: 'You exceeded your current quota.', details } }], 429))
  await ask()
  expect(retries()[0]?.waitMs).toBe(17)
})

test("Qwen's limit on tokens a minute is waited out, and its spent free quota is not", async () => {
  const { ask, answer, retries } = await wiredModel({ preset: 'qwen' })
  const quota = (message: string) => json({ error: { message, code: 'insufficient_quota' } }, 429)
  answer(quota('You exceeded your current quota, please check your plan and billing details.'))
  await ask()
  expect(retries()).toMatchObject([{ cause: { key: 'models.rateLimited' } }])
  answer(quota('Free allocated quota exceeded.'))
  await expect(ask()).rejects.toThrow(/used up/)
})

test("OpenRouter's error gives the words of the provider behind it", async () => {
  const { ask, answer } = await wiredModel({ preset: 'openrouter' })
  answer(json({ error: { message: 'Provider returned error', metadata: { raw: '{"error":"Retired"}' } } }, 404))
  await expect(ask()).rejects.toThrow(/Provider returned error.*Retired/)
})
