import assert from 'node:assert/strict'
import { counted, type Figure, timing } from '../support/figures.ts'
import { createWriter, markdownOf } from '../support/generated-text.ts'
import { seedChats } from '../support/seed-chats.ts'
import { openStage } from '../support/stage.ts'
import { measureBackup } from './backup.ts'

const QUERIES = ['report', 'budget email', 'the', 'deploy cloud network', 'bacode']
const QUESTIONS = [
  'What did we decide about the budget for the cloud network?',
  'bacode report',
  'Which script converts the quirasa table to a document, and who reviewed it yesterday?',
]
const MESSAGES_PER_CHAT = 100
/** The size that the targets are set for. */
const TARGET_MESSAGES = 100_000

/** One home that grows through these numbers of messages. A tenth of the first is in one long chat. */
export async function* measureChats(totals: [number, ...number[]], runs: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const { api, cli } = stage
  const write = createWriter(1)
  const textOf = (): string => write(100)
  let stored = totals[0] / 10
  const long = `a chat of ${stored.toLocaleString('en')}`
  await seedChats(stage.home, [{ id: 'long', messages: stored, textOf }])

  for (const total of totals) {
    const ids = Array.from({ length: (total - stored) / MESSAGES_PER_CHAT }, (_, index) => `chat-${total}-${index}`)
    await seedChats(
      stage.home,
      ids.map((id) => ({ id, messages: MESSAGES_PER_CHAT, textOf })),
    )
    stored = total
    const size = counted(total, 'messages')
    const limit = (milliseconds: number): number | undefined => (total <= TARGET_MESSAGES ? milliseconds : undefined)
    yield await timing(`Chat search, ${size}`, { runs: runs * 3, limit: limit(50) }, async (run) =>
      assert.notEqual((await api.chats.search({ query: QUERIES[run % QUERIES.length] ?? '' })).length, 0),
    )
    yield await timing(`Ranking past chats, ${size}`, { runs: runs * 3, limit: 100 }, async (run) => {
      const query = QUESTIONS[run % QUESTIONS.length] ?? ''
      assert.notEqual((await api.chats.recall({ query, agentId: 'default' })).length, 0)
    })
    yield await timing(`Listing chats, ${size}`, { runs }, () => api.chats.list({}))
    yield await timing(`Opening ${long}, ${size}`, { runs, limit: limit(150) }, () =>
      Promise.all([api.chats.get({ chatId: 'long' }), api.chats.messages({ chatId: 'long' })]),
    )
    yield await timing(`A turn in a chat of ${MESSAGES_PER_CHAT}, ${size}`, { runs }, async () =>
      assert.equal((await api.chats.run({ chatId: ids[0] ?? '', text: 'Go on.' })).text, 'Done.'),
    )
    yield await timing(`\`prentice sessions search\`, ${size}`, { runs: 3 }, () => cli('sessions', 'search', 'report'))
    yield await timing(`\`prentice sessions export\` of ${long}, ${size}`, { runs: 3 }, () =>
      cli('sessions', 'export', 'long', '--json'),
    )
    yield* measureBackup(stage, size)
  }
  yield await timing(`Compacting ${long}`, {}, () => api.chats.run({ chatId: 'long', text: '/compact' }))
  assert((await api.chats.get({ chatId: 'long' })).summaryId, 'The chat was not compacted')
}

export async function* measureHugeMessage(megabytes: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const { api, model } = stage
  const text = markdownOf(megabytes * 1e6)
  const turn = async (request: string): Promise<void> => {
    const { id } = await api.chats.create({})
    assert.equal((await api.chats.run({ chatId: id, text: request })).ending.reason, 'done')
  }
  await turn('Hello.')
  yield await timing(`A turn with a ${megabytes} MB request`, {}, () => turn(text))
  model.queue(text)
  yield await timing(`A turn with a ${megabytes} MB reply`, {}, () => turn('Write a lot.'))
}
