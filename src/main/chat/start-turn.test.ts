import { expect, test } from 'vitest'
import { testChat } from '../../testing/chat-bench.ts'
import { call, select } from '../../testing/model-server.ts'
import type { TurnRequest } from './service.ts'

async function bench() {
  const chat = await testChat()
  chat.model.script = ({ messages }) => `Answer to ${messages.at(-1).content}`
  const start = (text: string, more: Partial<TurnRequest> = {}) =>
    chat.core.chats.startTurn({
      chatId: chat.chatId,
      text,
      origin: { kind: 'routine', name: 'digest' },
      permissions: { allow: [], attended: false },
      ...more,
    }).ended
  return { ...chat, start }
}
const slowly = { content: 'word '.repeat(500), pace: 20 }

test('two turns asked for at once each get their own result', async () => {
  const { say } = await bench()
  const results = await Promise.all([say('one'), say('two')])
  expect(results.map(({ messages }) => messages.map(({ content }) => content))).toEqual([
    ['one', 'Answer to one'],
    ['two', 'Answer to two'],
  ])
  expect(results.map(({ text }) => text)).toEqual(['Answer to one', 'Answer to two'])
})

test('a turn has its own origin and permissions', async () => {
  const { start, model } = await bench()
  const write = (path: string) => call('write_file', { path, content: 'x' })
  model.queue(select('files'), write('a.txt'), 'Written.', write('b.txt'), 'Refused.')
  const [allowed, refused] = await Promise.all([
    start('a', { permissions: { allow: ['files'], attended: false } }),
    start('b', { origin: { kind: 'chat', chatId: 'parent' } }),
  ])
  expect(allowed.messages[0]).toMatchObject({ origin: { kind: 'routine', name: 'digest' } })
  expect(allowed.messages.at(-2)).toMatchObject({ isError: false })
  expect(refused.messages[0]).toMatchObject({ origin: { kind: 'chat', chatId: 'parent' } })
  expect(refused.messages.at(-2)).toMatchObject({ declined: true })
})

test('a signal stops its own turn, running or queued, and no other', async () => {
  const { start, model, next, sent } = await bench()
  model.queue(slowly)
  const [running, queued] = [new AbortController(), new AbortController()]
  const turns = [start('one', { signal: running.signal }), start('two', { signal: queued.signal }), start('three')]
  await next('chats.delta')
  queued.abort()
  running.abort()
  const results = await Promise.all(turns)
  expect(results.map(({ ending }) => ending.reason)).toEqual(['stopped', 'stopped', 'done'])
  expect(results[2]?.text).toBe('Answer to three')
  expect(sent()).not.toContain('"two"')
})

test("Stop ends the queued turns too, and only the user's text goes back into the draft", async () => {
  const { start, say, model, next, chats, chatId } = await bench()
  model.queue(slowly)
  const turns = [start('one'), start('two'), say('mine')]
  await next('chats.delta')
  expect((await chats.stop({ chatId })).text).toBe('mine')
  expect((await Promise.all(turns)).map(({ ending }) => ending.reason)).toEqual(['stopped', 'stopped', 'stopped'])
})
