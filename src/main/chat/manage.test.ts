import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { openTestChat } from '../../testing/chat-bench.ts'
import { testWorld } from '../../testing/test-app.ts'
import { serve } from '../../testing/tool-bench.ts'

/** A chat in the window, after a turn with the model `large`. */
async function chatWithModels() {
  const world = await testWorld()
  delete world.env.PRENTICE_CONTEXT_WINDOW
  const chat = await openTestChat(world, { watch: true })
  const { chats, chatId, api } = chat
  const { id: own } = await api.models.saveProvider({ baseUrl: chat.model.url })
  await api.models.setContextWindow({ provider: own, model: 'small', tokens: 16_000 })
  await api.models.setContextWindow({ provider: own, model: 'large', tokens: 400_000 })
  const choose = (model: string, provider = own) => chats.update({ chatId, model: { provider, model } })
  await choose('large')
  await chat.say('Hello')
  return { ...chat, choose, window: async () => (await chats.get({ chatId })).context?.window }
}

test('the meter follows a change of model, also after one that could not be measured', async () => {
  const { choose, window } = await chatWithModels()
  await choose('small')
  await expect.poll(window).toBe(16_000)
  await choose('any', 'missing')
  await expect.poll(window).toBeUndefined()
  await choose('large')
  await expect.poll(window).toBe(400_000)
})

test('a change does not wait for a slow measurement, which a later change outdates', async () => {
  const { api, choose, window } = await chatWithModels()
  const answering = Promise.withResolvers<void>()
  const slow = await serve((_, response) => answering.promise.then(() => response.writeHead(404).end()))
  await choose('any', (await api.models.saveProvider({ baseUrl: `${slow.url}/v1` })).id)
  await expect.poll(() => slow.hits).not.toEqual([])
  await choose('small')
  await expect.poll(window).toBe(16_000)
  answering.resolve()
  await sleep(500)
  expect(await window()).toBe(16_000)
})
