import { expect, test } from 'vitest'
import { testApp } from '../../../testing/test-app.ts'

test('a call that was not allowed is marked as declined, and one that failed is not', async () => {
  const { api, model, cwd } = await testApp()
  const { id: chatId } = await api.chats.create({ cwd })
  const call = (name: string, args: Record<string, unknown>) => ({ calls: [{ name, arguments: args }] })
  model.queue(
    call('select_skill', { skill_name: 'files' }),
    call('write_file', { path: 'a.txt', content: 'a' }),
    call('read_file', { path: 'a.txt' }),
    'Done.',
  )
  await api.chats.run({ chatId, text: 'Write it.' })
  const { messages } = await api.chats.messages({ chatId })
  const results = messages.flatMap((message) => (message.role === 'tool' ? [[message.isError, message.declined]] : []))
  expect(results).toEqual([
    [false, undefined],
    [true, true],
    [true, undefined],
  ])
})
