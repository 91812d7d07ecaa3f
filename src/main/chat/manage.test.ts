import { expect, test } from 'vitest'
import { openTestChat } from '../../testing/chat-bench.ts'
import { testWorld } from '../../testing/test-app.ts'

async function chatWithModels() {
  const world = await testWorld()
  delete world.env.PRENTICE_CONTEXT_WINDOW
  const chat = await openTestChat(world)
  const { models } = chat.api
  const { id: provider } = await models.saveProvider({ baseUrl: chat.model.url })
  await models.setContextWindow({ provider, model: 'small', tokens: 16_000 })
  await models.setContextWindow({ provider, model: 'large', tokens: 400_000 })
  const choose = (model: string) => chat.chats.update({ chatId: chat.chatId, model: { provider, model } })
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
