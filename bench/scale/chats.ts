import assert from 'node:assert/strict'
import { call } from '../../src/testing/model-server.ts'
import { counted, type Figure, timing } from '../support/figures.ts'
import { createWriter, markdownOf } from '../support/generated-text.ts'
import { seedChats } from '../support/seed-chats.ts'
import { seeded } from '../support/seeds.ts'
import { openStage } from '../support/stage.ts'
import { timeSteps } from '../window/probes.ts'
import { CHAT_ROW, LAST_WORDS, openChat, screen } from '../window/use.ts'
import { measureBackup } from './backup.ts'
import { drive } from './driver.ts'
import { measureLaunch } from './launch.ts'
import { turnJob } from './turn-job.ts'

const QUERIES = ['report', 'budget email', 'the', 'deploy cloud network', 'bacode']
const QUESTIONS = [
  'What did we decide about the budget for the cloud network?',
  'bacode report',
  'Which script converts the quirasa table to a document, and who reviewed it yesterday?',
]
const SEARCH = 'input[type=search]'
const MESSAGES_PER_CHAT = 100
/** The size that the targets are set for. */
const TARGET_MESSAGES = 100_000

/** Up to 10,000 of the messages are in one long chat. */
async function seed(home: string, total: number): Promise<void> {
  const write = createWriter(1)
  const textOf = (): string => write(100)
  const long = Math.min(10_000, total / 10)
  await seedChats(home, [
    ...Array.from({ length: (total - long) / MESSAGES_PER_CHAT }, (_, at) => ({
      id: `chat-${at}`,
      messages: MESSAGES_PER_CHAT,
      textOf,
    })),
    { id: 'long-chat', messages: long, textOf: (at) => (at === long - 1 ? `${LAST_WORDS} long-chat` : textOf()) },
  ])
}

export async function* measureChats(total: number, seeds: string): AsyncGenerator<Figure> {
  const home = await seeded(seeds, `messages-${total}`, (folder) => seed(folder, total))
  await using stage = await openStage({ home })
  const { chats } = stage.api
  // The seed has no agent yet, and making one is no part of a search.
  await stage.api.agents.list()
  const chatId = 'long-chat'
  const size = counted(total, 'messages')
  const limit = (milliseconds: number): number | undefined => (total <= TARGET_MESSAGES ? milliseconds : undefined)
  const queryOf = (round: number): string => QUERIES[round % QUERIES.length] ?? ''
  const questionOf = (round: number): string => QUESTIONS[round % QUESTIONS.length] ?? ''

  yield* drive(stage, size, [
    {
      name: 'Listing chats',
      library: () => chats.list({}),
      cli: () => ['sessions', 'list'],
      async window({ page }) {
        await timeSteps(page, screen('Settings'), [CHAT_ROW, 'Backup'])
        const time = await timeSteps(page, screen('Chats'), [CHAT_ROW, 'chat-'])
        await page.locator(CHAT_ROW).first().hover()
        for (const distance of [...Array.from({ length: 8 }, () => 1e5), -1e6]) {
          await page.mouse.wheel(0, distance)
          await page.waitForTimeout(100)
        }
        return time
      },
      gives: /chat-/,
    },
    {
      name: 'Opening the long chat',
      limit: limit(150),
      library: () => Promise.all([chats.get({ chatId }), chats.messages({ chatId })]),
      cli: () => ['sessions', 'export', chatId],
      window: ({ page }) => openChat(page, chatId),
      gives: new RegExp(LAST_WORDS),
    },
    {
      name: 'Searching chats',
      limit: limit(50),
      library: (round) => chats.search({ query: queryOf(round) }),
      cli: (round) => ['sessions', 'search', queryOf(round)],
      async window({ page }, round) {
        const time = await timeSteps(page, [SEARCH, '', queryOf(round)], ['[role=row] mark', ''])
        await page.fill(SEARCH, '')
        return time
      },
      gives: /chat/,
    },
    {
      name: 'Ranking past chats',
      limit: 100,
      library: (round) => chats.recall({ query: questionOf(round), agentId: 'default' }),
      cli: (round) => ['sessions', 'recall', questionOf(round)],
      gives: /chat/,
    },
    turnJob(stage, 'A turn that recalls past chats', {
      skill: 'past-chats',
      calls: () => [call('search_chats', { queries: QUESTIONS })],
      result: /prentice:/,
    }),
  ])
  yield await measureLaunch(stage, size)
  yield await timing(`Compacting the long chat, ${size}`, {}, () => chats.run({ chatId, text: '/compact' }))
  assert((await chats.get({ chatId })).summaryId, 'The chat was not compacted')
  yield* measureBackup(stage, size)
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
