import { expect, test } from 'vitest'
import { select } from '../../../testing/model-server.ts'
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

test('selecting an active skill again names the tools to go on with', async () => {
  const { api, model } = await testApp()
  model.queue(select('calculator'), select('calculator'), 'Done.')
  const { messages } = await api.chats.run({ chatId: (await api.chats.create({})).id, text: 'What is 6 times 7?' })
  const [first, second] = messages.filter(({ role }) => role === 'tool').map(({ content }) => content)
  expect(first).toMatch(/^# Calculator/)
  expect(second).toBe('The skill calculator is already active. Go on with its tools: calculate.')
})
