import { expect, test } from 'vitest'
import { testChat } from '../../../testing/chat-bench.ts'

const lesson = (topic, more = {}) => ({
  intent: topic,
  changes: [{ path: `memory/${topic}.md`, content: `- The user likes ${topic}.\n` }],
  ...more,
})

async function learnFrom(...replies) {
  const { api, say, model } = await testChat()
  await say('Hello')
  const others = model.sideScript
  model.sideScript = (request) => (/learn from/.test(request.messages[0].content) ? replies.shift() : others(request))
  const { messages } = await say('/learn')
  return {
    cards: messages.filter(({ card }) => card).map(({ content }) => content.split(': ')[1]),
    warnings: messages.filter(({ kind }) => kind === 'warning').map(({ content }) => content),
    paths: (await api.agents.pending({})).flatMap(({ files }) => files),
  }
}

test('/learn keeps every usable lesson of a sloppy answer, and says what it left out', async () => {
  const lessons = [
    lesson('tea', { check: {}, message_id: '1' }),
    lesson('jazz', { check: { prompt: '', expect: { contains: '' } } }),
    lesson('cats', { check: { prompt: 'My pet?', expect: { contains: 'cat', judge: '', not_contains: null } } }),
    lesson('rain', { check: { prompt: 'My weather?', expect: {} } }),
    lesson('maps', { changes: lesson('maps').changes[0] }),
    lesson('chess'),
    lesson('empty', { changes: [] }),
    'Be nice',
  ]
  const reply = `I filled in {topic} for each.\n${JSON.stringify({ lessons })}\nThat is all }`
  const { cards, warnings, paths } = await learnFrom(reply, { status: 400, content: 'No.' })
  expect(cards).toEqual(['tea', 'jazz', 'cats', 'rain', 'maps', 'chess'])
  expect(paths.filter((path) => path.startsWith('checks/'))).toEqual([expect.stringContaining('pet')])
  expect(warnings).toEqual([
    expect.stringMatching(/“rain” was proposed without its check.*expect/),
    expect.stringMatching(/“empty” could not be proposed.*changes/),
    expect.stringContaining('“#8” could not be proposed'),
  ])
})

test('/learn says how many lessons were past its limit', async () => {
  const lessons = Array.from({ length: 12 }, (_, index) => lesson(`topic-${index}`))
  const { cards, warnings } = await learnFrom(JSON.stringify({ lessons }))
  expect(cards).toHaveLength(10)
  expect(warnings).toEqual([expect.stringContaining('2 left out')])
})
