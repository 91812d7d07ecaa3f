import fc from 'fast-check'
import { expect, test } from 'vitest'
import { testGate } from '../../../testing/gate.ts'
import {
  type Answer,
  delta,
  finished,
  hello,
  lookup,
  refusal,
  result,
  stream,
  user,
  wiredModel,
} from '../../../testing/wire.ts'
import { ContextOverflow, type ModelMessage, type ModelRequest } from '../service.ts'
import { leastToLeaveOut } from './search.ts'

const picture = (id: string) => ({ id, mediaType: 'image/png', base64: id })
const look = (id: string): ModelMessage => ({ role: 'user', content: 'Look', images: [picture(id)] })

/** A chat with a server that refuses every request for which `refuses` gives an answer. */
async function fussyChat(refuses: (json: string) => Answer | false, provider: Parameters<typeof wiredModel>[0] = {}) {
  const wired = await wiredModel({ window: '100000', ...provider })
  const answer: Answer = (response, body) => {
    wired.answer(answer)
    ;(refuses(JSON.stringify(body)) || hello)(response, body)
  }
  wired.answer(answer)
  const messages: ModelMessage[] = []
  async function say(added: ModelMessage[], request: Partial<ModelRequest> = {}, model?: string) {
    messages.push(...added)
    const before = wired.server.seen.length
    const reply = await wired.ask({ messages, chatKey: 'chat', ...request }, { model })
    messages.push(JSON.parse(JSON.stringify(reply.message)))
    return { ...reply, requests: wired.server.seen.length - before, sent: JSON.stringify(wired.sent()) }
  }
  return { ...wired, messages, say }
}

test('whatever tools, images, results and fields a server refuses, each message is answered and only those are left out', async () => {
  const FIELDS = ['reasoning_effort', 'max_tokens', 'prompt_cache_key', 'stream_options']
  let refused: string[] = []
  let wording = refusal(400, '')
  const chat = await fussyChat((json) => refused.some((word) => json.includes(word)) && wording, { model: 'o9' })
  const steps = fc.array(fc.record({ kind: fc.constantFrom('tool', 'image', 'result'), isRefused: fc.boolean() }), {
    minLength: 1,
    maxLength: 3,
  })
  const turns = fc.array(steps, { minLength: 1, maxLength: 4 })
  const wordings = fc.tuple(
    fc.constantFrom(400, 403, 422),
    fc.constantFrom('No.', '参数有误', 'Bad image', 'tool0_0 is odd'),
  )

  const property = fc.asyncProperty(turns, fc.subarray(FIELDS), wordings, async (turns, fields, [status, words]) => {
    const wireName = (field: string) => (field === 'max_tokens' ? 'max_completion_tokens' : field)
    ;[refused, wording, chat.messages.length] = [fields.map(wireName), refusal(status, words), 0]
    const offered = FIELDS.map(wireName)
    const tools = [lookup]
    let told = 0
    for (const [turn, steps] of turns.entries()) {
      const added = [user('Go on')]
      for (const [step, { kind, isRefused }] of steps.entries()) {
        const mark = `${kind}${turn}_${step}`
        offered.push(mark)
        if (isRefused) refused.push(mark)
        if (kind === 'tool') tools.push({ ...lookup, name: mark })
        if (kind === 'image') added.push(look(mark))
        const toolCalls = [{ id: `c${turn}${step}`, name: 'lookup', arguments: '{}' }]
        if (kind === 'result')
          added.push({ role: 'assistant', content: '', toolCalls }, result(`c${turn}${step}`, mark))
      }
      const { sent, leftOut, message } = await chat.say(added, { tools, effort: 'low' })
      told += leftOut?.parts.length ?? 0
      expect(message.content).toBe('Hello')
      expect(offered.filter((word) => !sent.includes(word)).sort()).toEqual(refused.toSorted())
      expect(told).toBe(refused.length)
    }
    expect((await chat.say([user('And now?')], { tools, effort: 'low' })).requests).toBe(1)
  })
  await fc.assert(property, { seed: 16, numRuns: 20 })
})

test('the search finds exactly the refused items, in few tries', async () => {
  const property = fc.asyncProperty(
    fc.uniqueArray(fc.nat(499), { minLength: 1, maxLength: 4 }),
    fc.nat(498),
    async (bad, cut) => {
      const items = [...Array(500).keys()]
      let tries = 0
      const found = await leastToLeaveOut([items.slice(0, cut + 1), items.slice(cut + 1)], async (absent) => {
        tries++
        return bad.every((item) => absent.includes(item))
      })
      expect(new Set(found)).toEqual(new Set(bad))
      expect(tries).toBeLessThanOrEqual(bad.length * 20)
    },
  )
  await fc.assert(property, { seed: 16 })
})

test.each([
  refusal(400, "messages.content.type is invalid, allowed values: ['text']"),
  refusal(500, 'image input is not supported - hint: provide the mmproj'),
  refusal(404, 'No endpoints found that support image input'),
])('a model that says that it takes no images gets none, until the model is changed (%#)', async (blind) => {
  const { say, messages } = await fussyChat(
    (json) => json.includes('image_url') && json.includes('some-model') && blind,
  )
  const first = await say([look('one'), look('two')])
  expect(first).toMatchObject({ requests: 2, leftOut: { parts: [{ id: 'two' }, { id: 'one' }], refusal: undefined } })
  expect(first.sent).toContain('could not be sent to you')
  expect(await say([user('hello')])).toEqual(expect.not.objectContaining({ leftOut: expect.anything() }))
  expect((await say([user('Again')], {}, 'seeing')).sent).toContain('base64,one')
  expect(messages[0]).toEqual(look('one'))
})

test('a model known to see no images is sent none, and that is told once', async () => {
  const { say } = await fussyChat(() => false, { preset: 'glm', model: 'glm-5.3' })
  const first = await say([look('one')])
  expect([first.requests, first.sent.includes('image_url'), first.leftOut?.parts]).toEqual([
    1,
    false,
    [{ kind: 'image', id: 'one' }],
  ])
  expect((await say([user('hello')])).leftOut).toBeUndefined()
})

test.each([refusal(400, 'Content Exists Risk'), stream(delta({ content: 'Half' }), finished('content_filter'))])(
  'a message that is itself refused fails with the cause, and the next one works (%#)',
  async (filtered) => {
    const { say } = await fussyChat((json) => json.includes('Taboo') && filtered)
    await say([user('Hi')])
    await expect(say([user('Taboo')])).rejects.toThrow(/Risk|content_filter/)
    const next = await say([user('hello')])
    expect(next.leftOut).toMatchObject({
      parts: [{ kind: 'text', excerpt: 'Taboo' }],
      refusal: expect.stringMatching(/Risk|filter/),
    })
  },
)

test('a chat that is too long, in words that are not known, is an overflow and loses nothing', async () => {
  const { say } = await fussyChat((json) => json.length > 9000 && refusal(400, 'Zu viel'))
  for (const part of 'abcd') await say([user(part.repeat(2000))])
  await expect(say([user('e'.repeat(2000))])).rejects.toBeInstanceOf(ContextOverflow)
})

test('in a long chat, one refused message is found, old or new', async () => {
  for (const taboo of ['aaaa', 'dddd']) {
    let isStrict = false
    const { say } = await fussyChat((json) => isStrict && json.includes(taboo) && refusal(400, 'No'))
    for (const part of 'abcd') await say([user(part.repeat(2000))])
    isStrict = true
    expect((await say([user('hello')])).leftOut?.parts).toEqual([
      { kind: 'text', excerpt: expect.stringContaining(taboo) },
    ])
  }
})

test('an image that makes the request too many bytes is left out, with no compaction', async () => {
  const { say } = await fussyChat((json) => json.includes('base64,huge') && refusal(413, 'Request Entity Too Large'))
  expect((await say([look('small'), look('huge')])).leftOut?.parts).toEqual([{ kind: 'image', id: 'huge' }])
})

test('a refused paragraph of the instructions is the last resort, and the rest stay', async () => {
  const { say } = await fussyChat((json) => json.includes('Taboo') && refusal(400, 'No'))
  const { leftOut, sent } = await say([user('Hi')], { system: 'Be kind.\n\nTaboo\n\nBe brief.' })
  expect(leftOut?.parts).toEqual([{ kind: 'instructions', excerpt: 'Taboo' }])
  expect(sent).toContain('Be kind.\\n\\nBe brief.')
})

test('a refused principle fails the turn and is named, where a refused memory is left out', async () => {
  const { api, model, change } = await testGate()
  model.script = ({ messages }) => (messages[0].content.includes('Taboo') ? { status: 400, content: 'No' } : 'Hello')
  const turn = async () => api.chats.run({ chatId: (await api.chats.create({})).id, text: 'Hi' })
  await change({ path: 'memory/word.md', content: '- Taboo' })
  expect((await turn()).text).toBe('Hello')
  await change({ path: 'principles.md', content: '## Never\r\n\r\n- Never say Taboo.\r\n\r\n## Must do\r\n' })
  expect(JSON.stringify((await turn()).ending)).toContain('refused the principle “- Never say Taboo.”')
})

test('late tools that are refused as such are declared at the top', async () => {
  const { say, sent } = await fussyChat((json) => json.includes('"system","tools"') && refusal(400, 'No'), {
    preset: 'kimi',
    model: 'kimi-k3',
  })
  const { leftOut } = await say([{ ...user('Hi'), addsTools: [{ ...lookup, name: 'added' }] }])
  expect([leftOut?.parts, sent().tools.length]).toEqual([[{ kind: 'field', name: 'additional_tools' }], 2])
})

test.each([401, 402, 429, 503])('a %i is not about content, so every try holds all of it', async (status) => {
  const { say, server } = await fussyChat(() => refusal(status, 'No'))
  await expect(say([look('one')])).rejects.toThrow(/No/)
  expect(new Set(server.seen.map(({ body }) => JSON.stringify(body))).size).toBe(1)
})

test('nothing is blamed for a refusal that passes, or for one that nothing cures', async () => {
  let refusals = 1
  const { say, server } = await fussyChat(() => refusals-- > 0 && refusal(400, 'Bad day'))
  expect((await say([look('one')])).leftOut).toBeUndefined()
  refusals = Infinity
  await expect(say([look('two')])).rejects.toThrow(/Bad day/)
  expect(server.seen.length).toBeLessThan(13)
  refusals = 0
  expect((await say([user('hello')])).sent).toMatch(/base64,one.*base64,two/)
})

test('a request that is no chat’s gives up no content', async () => {
  const { ask } = await fussyChat(
    (json) => json.includes('lookup') && refusal(400, 'This model does not support tools'),
  )
  await expect(ask()).rejects.toThrow(/does not support tools/)
})

test('a template that llama.cpp cannot fill is a refusal too, though it answers 500', async () => {
  const { say } = await fussyChat((json) => json.includes('odd_tool') && refusal(500, 'Unable to build a grammar'), {
    preset: 'llamacpp',
  })
  const { leftOut } = await say([user('Hi')], { tools: [lookup, { ...lookup, name: 'odd_tool' }] })
  expect(leftOut?.parts).toEqual([{ kind: 'tool', name: 'odd_tool' }])
})

const echoing = (words: string) =>
  refusal(400, `[{'type': 'string_type', 'loc': ('body',), 'msg': 'Input should be a string', 'input': '${words}'}]`)

test.each<[string, Answer]>([
  [
    'a template that LM Studio cannot fill',
    stream({ error: { message: 'Error rendering prompt with jinja template' } }),
  ],
  ['a tool about rate limits', refusal(400, "Invalid schema for function 'get_rate_limit'")],
  ['an echo about rate limits', echoing('We hit the rate limit')],
  ['an echo about keys', echoing('It says: invalid API key')],
  ['an echo about credit', echoing('Insufficient balance')],
  ['an echo about windows', echoing('The prompt is too long')],
])('%s is a refusal like any other', async (_name, wording) => {
  const { say } = await fussyChat((json) => json.includes('get_rate_limit') && wording)
  const { leftOut } = await say([user('Hi')], { tools: [lookup, { ...lookup, name: 'get_rate_limit' }] })
  expect(leftOut?.parts).toEqual([{ kind: 'tool', name: 'get_rate_limit' }])
})

/** Counts the accepted requests that hold much of the chat: those are what a provider charges for. */
async function costlyChat(words: number, isRefused: (json: string) => boolean) {
  const paid: string[] = []
  const chat = await fussyChat((json) => {
    if (isRefused(json)) return refusal(400, 'No')
    if (json.length > 15_000) paid.push(json)
    return false
  })
  for (let n = 0; n < 100; n++) {
    chat.messages.push(user(`Part ${n}. ${'word '.repeat(words)}`), {
      role: 'assistant',
      content: `${n}`,
      toolCalls: [],
    })
  }
  return { ...chat, paid }
}

test('a refused tool is found without paying for a long chat again and again', async () => {
  const { say, paid } = await costlyChat(100, (json) => json.includes('"tool_11"'))
  const tools = Array.from({ length: 40 }, (_, n) => ({ ...lookup, name: `tool_${n}` }))
  expect((await say([user('Hi')], { tools })).leftOut?.parts).toEqual([{ kind: 'tool', name: 'tool_11' }])
  expect(paid).toHaveLength(1)
})

test('however much of a long chat is refused, it is answered after a bounded number of paid requests', async () => {
  const { say, paid } = await costlyChat(1000, (json) => /Part \d*7\./.test(json))
  expect((await say([user('Hi')])).message.content).toBe('Hello')
  expect(paid.length).toBeLessThanOrEqual(17)
})
