import { expect, test } from 'vitest'
import { testPage } from '../../../testing/page.ts'

const EMPTY = { text: '', attachments: [] }
const note = (name: string) => new File(['Some words'], name)

async function drafting() {
  const page = await testPage()
  const { id: chatId } = await page.api.chats.create({})
  const { leaseDraft } = await import('./draft-lease.ts')
  const lease = leaseDraft(chatId)
  const draft = lease.keeper(EMPTY, async () => {})
  const stored = async () => (await page.api.chats.get({ chatId })).draft
  const sent = async () => (await page.api.chats.messages({ chatId })).messages.filter(({ role }) => role === 'user')
  return { ...page, chatId, leaseDraft, lease, draft, stored, sent }
}

test('what is typed is saved by itself, and a save that failed is made again', async () => {
  const { draft, hold, stored, toasts } = await drafting()
  const save = hold('chats.saveDraft', 'call')
  draft.change({ text: 'Hello' })
  await save.reached
  save.fail()
  await expect.poll(() => toasts).toHaveLength(1)
  await draft.flush()
  expect(await stored()).toMatchObject({ text: 'Hello' })
})

test('sending waits for a file that is being read, and a second Enter sends nothing more', async () => {
  const { draft, hold, sent } = await drafting()
  const attach = hold('chats.attach')
  draft.change({ text: 'Read this' })
  draft.attach([note('a.txt')])
  const sending = [draft.send(), draft.send()]
  await attach.reached
  attach.release()
  await Promise.all(sending)
  await expect.poll(sent).toMatchObject([{ content: 'Read this', attachments: [{ name: 'a.txt' }] }])
})

test('a message that could not be sent comes back, in front of what was typed since', async () => {
  const { draft, hold, stored } = await drafting()
  const send = hold('chats.send', 'call')
  draft.change({ text: 'First' })
  const sending = draft.send()
  await send.reached
  draft.change({ text: 'Second' })
  send.fail()
  await expect(sending).rejects.toThrow('No room')
  await draft.flush()
  expect(await stored()).toMatchObject({ text: 'First\n\nSecond' })
})

test('what is typed and saved while a message is on its way outlives that message', async () => {
  const { draft, hold, stored } = await drafting()
  const send = hold('chats.send', 'call')
  draft.change({ text: 'First' })
  const sending = draft.send()
  await send.reached
  draft.change({ text: 'Second' })
  await draft.save()
  send.release()
  await sending
  await draft.flush()
  expect(await stored()).toMatchObject({ text: 'Second' })
})

test('a message does not overtake the one before it', async () => {
  const { draft, hold, sent } = await drafting()
  const slow = hold('chats.commands')
  draft.attach([note('a.txt')])
  draft.change({ text: 'First' })
  const first = draft.send()
  await slow.reached
  draft.change({ text: 'Second' })
  const second = draft.send()
  await expect.poll(() => draft.store.getState().text).toBe('')
  slow.release()
  await Promise.all([first, second])
  await expect.poll(sent).toMatchObject([{ content: 'First' }, { content: 'Second' }])
})

test('a file that is read while its chat is left and opened again joins what is typed then', async () => {
  const { draft, lease, leaseDraft, chatId, hold, stored } = await drafting()
  const attach = hold('chats.attach')
  draft.attach([note('a.txt')])
  await attach.reached
  const leaving = lease.release()
  const again = leaseDraft(chatId)
  again.keeper(EMPTY, async () => {}).change({ text: 'Back again' })
  attach.release()
  await leaving
  await again.release()
  expect(await stored()).toMatchObject({ text: 'Back again', attachments: [{ name: 'a.txt' }] })
})

test('the files that find no room in a message are reported together', async () => {
  const { api, chatId, draft, stored, toasts } = await drafting()
  for (let count = 1; count <= 23; count++) draft.attach([note(`${count}.txt`)])
  await draft.flush()
  expect(toasts).toEqual(['21.txt and 2 more were not attached: a message takes up to 20 files.'])

  const ids = (await stored()).attachments.map(({ id }) => id)
  expect(ids).toHaveLength(20)
  const sending = api.chats.send({ chatId, text: 'All of them', attachmentIds: [...ids, ids[0]] })
  await expect(sending).rejects.toThrow('a message takes up to 20 files')
})
