import { expect, onTestFinished, test, vi } from 'vitest'
import { testPage } from '../../../testing/page.ts'

/** A chat of some turns, each a question `Q<n>` and the answer `Done.`; 31 of them fill more than a page. */
async function following(turns: number) {
  const page = await testPage()
  const { id: chatId } = await page.api.chats.create({})
  const ask = (text: string) => page.api.chats.run({ chatId, text })
  for (let turn = 1; turn <= turns; turn++) await ask(`Q${turn}`)
  const chat = (await import('./follow-chat.ts')).followChat(chatId)
  onTestFinished(chat.close)
  const [first] = (await page.api.chats.messages({ chatId, after: 0, limit: 1 })).messages
  const view = chat.store.getState
  const texts = () => view().messages.map(({ content }) => content)
  const reset = () => page.core.events.emit('chats.reset', { chatId })
  return { ...page, chat, chatId, ask, view, texts, reset, firstId: first.id }
}

test('messages that come while a page is on its way are shown once, in order', async () => {
  const { chat, hold, ask, texts } = await following(1)
  const reply = hold('chats.messages')
  const opening = chat.open()
  await reply.reached
  await ask('Q2')
  reply.release()
  await opening
  expect(texts()).toEqual(['Q1', 'Done.', 'Q2', 'Done.'])
})

test('a whole turn changes the store once a frame, and the stored reply replaces the streamed one', async () => {
  const { chat, api, model, ask, drawFrame, texts, view } = await following(1)
  await chat.open()
  const changed = vi.fn()
  chat.store.subscribe(changed)
  model.queue('A reply in many pieces.')
  await ask('Q2')
  await api.chats.run({ chatId: (await api.chats.create({})).id, text: 'In another chat' })
  drawFrame()
  expect(changed).toHaveBeenCalledOnce()
  expect(texts()).toEqual(['Q1', 'Done.', 'Q2', 'A reply in many pieces.'])
  expect(view().turn).toBeUndefined()
})

test('of two jumps the later wins, though its reply comes first', async () => {
  const { chat, hold, view, firstId } = await following(1)
  const slow = hold('chats.messages')
  const earlier = chat.open({ messageId: firstId, match: 'earlier' })
  await slow.reached
  await chat.open({ messageId: firstId, match: 'later' })
  slow.release()
  await earlier
  expect(view().opening).toMatchObject({ count: 1, match: 'later' })
})

test('a jump is made although older messages were loading', async () => {
  const { chat, hold, view, texts, firstId } = await following(31)
  await chat.open()
  const [older, jump] = [hold('chats.messages'), hold('chats.messages')]
  const loading = chat.loadMore('older')
  await older.reached
  const jumping = chat.open({ messageId: firstId })
  await jump.reached
  older.release()
  await loading
  jump.release()
  await jumping
  expect([view().opening.messageId, texts()[0]]).toEqual([firstId, 'Q1'])
})

test('a jump is made although the chat changed under it', async () => {
  const { chat, hold, view, reset, firstId } = await following(1)
  const slow = hold('chats.messages')
  const jumping = chat.open({ messageId: firstId, match: 'Q1' })
  await slow.reached
  reset()
  slow.release()
  await jumping
  expect(view().opening).toMatchObject({ count: 1, messageId: firstId, match: 'Q1' })
})

test('older messages still load after a jump that failed, and only once', async () => {
  const { chat, hold, texts, view, firstId } = await following(31)
  await chat.open()
  const reply = hold('chats.messages')
  const jumping = chat.open({ messageId: firstId })
  await reply.reached
  reply.fail()
  await expect(jumping).rejects.toThrow('No room')
  await Promise.all([chat.loadMore('older'), chat.loadMore('older')])
  expect([texts().length, texts()[0], view().hasOlder]).toEqual([62, 'Q1', false])
})

test('an edit replaces what followed it', async () => {
  const { chat, api, chatId, texts, drawFrame, firstId } = await following(2)
  await chat.open()
  await api.chats.edit({ chatId, messageId: firstId, text: 'Edited' })
  await expect.poll(() => (drawFrame(), texts())).toEqual(['Edited', 'Done.'])
})
