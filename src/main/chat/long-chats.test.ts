import fc from 'fast-check'
import { expect, test } from 'vitest'
import { faultIn, openTestChat, skillFile, testChat } from '../../testing/chat-bench.ts'
import { call, type ScriptedReply, select } from '../../testing/model-server.ts'

const RUNS = Number(process.env.PRENTICE_PROPERTY_RUNS ?? 10)

const text = (most: number) =>
  fc
    .tuple(fc.constantFrom('plain words ', '汉字和词语。', '😀', '{"a":[1]}\n'), fc.constantFrom(1, 5, 50, 300, most))
    .map(([piece, times]) => piece.repeat(times))
const aCall = fc.oneof(
  fc.constantFrom('small', 'medium', 'huge', 'missing').map((path) => ({ name: 'read_file', arguments: { path } })),
  fc
    .constantFrom('files', 'web', 'long', 'vast', 'nope')
    .map((skill_name) => ({ name: 'select_skill', arguments: { skill_name } })),
  text(2000).map((query) => ({ name: 'recall', arguments: { query } })),
  fc.constantFrom({ name: 'read_file', arguments: '{"path' }, { name: 'teleport', arguments: '' }),
)
const aReply = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({ calls: fc.array(aCall, { minLength: 1, maxLength: 12 }), reasoning: text(400) }),
  },
  { weight: 2, arbitrary: fc.record({ content: text(1500), finish: fc.constantFrom('stop', 'length') }) },
  fc.constantFrom<ScriptedReply>(
    { content: '' },
    { status: 400, content: 'No.' },
    { raw: (response) => response.destroy() },
  ),
)
const aTurn = fc.record({
  text: fc.oneof(
    { weight: 5, arbitrary: text(20_000) },
    fc.constantFrom('/compact', '/clear', '/retry', '/use long', '/drop files'),
  ),
  replies: fc.array(aReply, { maxLength: 4 }),
  summary: fc.oneof(
    { weight: 3, arbitrary: text(400) },
    fc.constantFrom<ScriptedReply>({ status: 400, content: 'No.' }, { content: '' }),
  ),
  stopAtEvent: fc.option(fc.integer({ min: 1, max: 25 }), { freq: 2 }),
  afterwards: fc.constantFrom('', '', '', 'pin', 'regenerate', 'undo'),
})
const aChat = fc.record({
  window: fc.constantFrom(4000, 4000, 5000, 8000, 32_000),
  bytesPerToken: fc.constantFrom(3, 4, 5),
  turns: fc.array(aTurn, { minLength: 6, maxLength: 12 }),
})

const FILES = {
  small: 'Hello',
  medium: 'a line of text\n'.repeat(200),
  huge: '很长的一行 😀 and more\n'.repeat(20_000),
  'skills/long/SKILL.md': skillFile('long', 'Do this. '.repeat(300)),
  'skills/vast/SKILL.md': skillFile('vast', 'Do that. '.repeat(5000)),
}

test('no request of a random chat is ill-formed or left oversized', { timeout: RUNS * 20_000 }, async () => {
  const property = fc.asyncProperty(aChat, async ({ window, bytesPerToken, turns }) => {
    const { model, chats, chatId, core, say, turn, messages, world } = await testChat({ window, files: FILES })
    const faults: unknown[] = []
    const strictly = (reply: () => ScriptedReply | string) => (request: any) => {
      faults.push(faultIn(request))
      const tokens = Math.ceil(Buffer.byteLength(JSON.stringify([request.messages, request.tools])) / bytesPerToken)
      if (tokens > window) {
        return {
          status: 400,
          content: `This model's maximum context length is ${window} tokens. However, you requested ${tokens} tokens.`,
        }
      }
      const scripted = reply()
      return {
        ...(typeof scripted === 'string' ? { content: scripted } : scripted),
        usage: { prompt_tokens: tokens, completion_tokens: 1 },
      }
    }

    for (const { text, replies, summary, stopAtEvent, afterwards } of turns) {
      const ahead = [...replies]
      model.script = strictly(() => ahead.shift() ?? 'Done.')
      model.sideScript = strictly(() => summary)
      let events = 0
      const stops: Promise<unknown>[] = []
      const stopCounting = core.events.onAny(() => ++events === stopAtEvent && stops.push(chats.stop({ chatId })))
      const { ending } = await say(text)
      stopCounting()
      await Promise.all(stops)
      if (ending.reason === 'failed') expect(ending.failure.key).not.toMatch(/overflow|windowTooSmall|unexpected/)

      const messageId = (await messages()).findLast(({ role }) => role === 'user')?.id
      const { summaryId } = await chats.get({ chatId })
      if (afterwards === 'pin' && messageId) await chats.pinMessage({ chatId, messageId, pinned: true })
      if (afterwards === 'regenerate' && messageId) await turn(() => chats.regenerate({ chatId, messageId }))
      if (afterwards === 'undo' && summaryId) await chats.undoSummary({ chatId, messageId: summaryId })
    }
    model.script = strictly(() => 'Still here.')
    expect((await say('Are you there?')).text).toBe('Still here.')
    expect(faults.filter(Boolean)).toEqual([])
    await core.close()
    world.destroy()
  })
  await fc.assert(property, {
    seed: Number(process.env.PRENTICE_PROPERTY_SEED ?? 5),
    numRuns: RUNS,
    endOnFailure: true,
  })
})

test('after 1,000 turns in 8,000 tokens nothing is lost', { timeout: 120_000 }, async () => {
  const first = await testChat({ window: 8000, files: { 'skills/log/SKILL.md': skillFile('log', 'Write in ink.') } })
  const { model, chatId } = first
  const asked = ['The spare key is under the blue heron statue.']
  for (let n = 1; n < 1000; n++) asked.push(`Entry ${n}: the key point of the day is the weather, which was fair.`)
  model.queue(select('log'))
  for (const text of asked) await first.say(text)
  await first.core.close()

  const { say, chats, sent, lastRequest } = await openTestChat(first.world)
  model.queue(call('recall', { query: 'where is the spare key' }))
  await say('Where is the spare key?')
  expect(JSON.stringify(model.requests.at(-2))).not.toContain('heron')
  expect(lastRequest().messages.at(-1).content).toMatch(/^.*\n.*blue heron statue/)
  expect(sent()).toContain('Write in ink.')

  const { messages } = JSON.parse((await chats.export({ chatId, format: 'json' })).text)
  const contents = (role: string) => messages.filter((m: any) => m.role === role).map((m: any) => m.content)
  expect(contents('user').slice(0, -1)).toEqual(asked)
  expect(contents('assistant').filter(Boolean)).toHaveLength(1001)
  expect(contents('system').length).toBeGreaterThan(5)
})
