import { expect, test } from 'vitest'
import { testChat } from '../../testing/chat-bench.ts'

async function chatWithModels() {
  const chat = await testChat()
  const provider = { id: 'own', baseUrl: chat.model.url, contextWindows: { small: 16_000, large: 400_000 } }
  await chat.api.settings.update({ providers: [provider] })
  const choose = (model: string) => chat.chats.update({ chatId: chat.chatId, model: { provider: 'own', model } })
  return { ...chat, choose, stored: async () => (await chat.chats.get({ chatId: chat.chatId })).context }
}

test('the meter follows a change of model at once, and of two quick changes the later', async () => {
  const { say, choose, stored } = await chatWithModels()
  expect((await choose('large')).context).toBeUndefined()
  await say('Hello')
  expect((await choose('small')).context).toMatchObject({ window: 16_000 })
  await Promise.all([choose('large'), choose('small'), choose('large')])
  expect(await stored()).toMatchObject({ window: 400_000 })
})
