import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { faultIn, testChat } from '../../testing/chat-bench.ts'
import { call, select } from '../../testing/model-server.ts'

const write = (path: string, content = 'x') => ({ name: 'write_file', arguments: { path, content } })
const read = (path: string) => ({ name: 'read_file', arguments: { path } })

test('messages typed during a turn reach the model at its next step, and Undo tells the two parts apart', async () => {
  const { model, chats, api, chatId, say, messages, lastRequest } = await testChat()
  const same = { chatId, allow: ['files' as const], attended: false }
  model.queue(
    async () => {
      await chats.send({ ...same, text: 'Call it b.txt' })
      await chats.send({ ...same, text: 'And hurry' })
      expect((await chats.get({ chatId })).queue).toMatchObject([{ steers: true }, { steers: true }])
      return { calls: [write('a.txt')] }
    },
    { calls: [write('b.txt')] },
    'Both.',
  )
  const result = await say('Write a.txt', ['files'])

  expect(result).toMatchObject({ ending: { reason: 'done' }, text: 'Both.', messages: await messages() })
  expect(model.requests).toHaveLength(3)
  expect(JSON.stringify(model.requests[1])).toMatch(/Created a.txt.*Call it b.txt.*while you were working.*And hurry/)
  expect(faultIn(lastRequest())).toBeUndefined()
  const turns = await api.checkpoints.turns({ chatId })
  expect(turns.map(({ files }) => files.length)).toEqual([1, 1])
})

test.each([
  ['a command', { text: '/clear', attended: false }],
  ['a message with more permissions', { text: 'Later', attended: false, allow: ['shell' as const] }],
  ['a message that asks to wait', { text: 'Later', attended: false, steer: false }],
])('%s waits for the answer', async (_, typed) => {
  const { model, chats, chatId, say, next } = await testChat()
  model.queue(() => chats.send({ chatId, ...typed }).then(() => select('files')), 'First.')
  const [{ text, messages }] = await Promise.all([say('Go'), next('chats.ended')])
  expect([text, messages.length]).toEqual(['First.', 4])
})

test('reads run together and answer in order, and none overtakes a write', async () => {
  const waiting: ServerResponse[] = []
  // It answers, last first, only once all three requests are there.
  const server = createServer((_, response) => {
    if (waiting.unshift(response) < 3) return
    for (const held of waiting) held.setHeader('content-type', 'text/plain').end(`page ${held.req.url}`)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close())
  const url = (page: string) => `http://127.0.0.1:${(server.address() as AddressInfo).port}/${page}`
  const { model, chats, core, chatId, lastRequest } = await testChat({ files: { 'a.txt': 'old' } })
  const fetches = ['1', '2', '3'].map((page) => ({ name: 'fetch_url', arguments: { url: url(page) } }))
  model.queue({ calls: [...fetches, read('a.txt'), write('a.txt', 'new'), read('a.txt')] })
  core.events.on('chats.turn', ({ turn: { question } }) => {
    if (question) void chats.answer({ chatId, questionId: question.id, answer: { choice: 'once' } })
  })

  const { messages } = await chats.run({ chatId, text: 'Go', attended: true })
  const results = messages.filter(({ role }) => role === 'tool').map(({ content }) => content)
  const expected = ['page /1', 'page /2', 'page /3', 'old', 'Changed', 'new']
  expect(results).toEqual(expected.map((text) => expect.stringContaining(text)))
  expect(JSON.stringify(lastRequest()).match(/selected the skill web/g)).toHaveLength(1)
  expect(faultIn(lastRequest())).toBeUndefined()
})

test('the todo list outlives compaction, follows the branch, and ends with /clear', async () => {
  const { model, chats, chatId, say, sent, turn } = await testChat()
  const todos = async () => (await chats.get({ chatId })).todos
  const sloppy = [
    { content: 'Draft', status: 'Done', activeForm: 'x' },
    { step: 'Proof\nread', status: 'in-progress' },
    'Send',
  ]
  model.queue(call('TodoWrite', { todos: JSON.stringify(sloppy) }))
  const { messages } = await say('Plan')
  await say('Thanks')
  await say('/compact')
  await say('Go on')
  expect(sent()).not.toContain('activeForm')
  expect(sent()).toContain('[x] Draft\\n[>] Proof read\\n[ ] Send')
  expect((await say('/todos')).text).toBe('[x] Draft\n[>] Proof read\n[ ] Send')

  await turn(() => chats.edit({ chatId, messageId: messages[0]!.id, text: 'No plan' }))
  expect(await todos()).toEqual([])
  await chats.switchBranch({ chatId, messageId: messages[0]!.id })
  expect(await todos()).toHaveLength(3)
  await say('/clear')
  expect(await todos()).toEqual([])
})
