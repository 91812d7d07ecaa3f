import { expect, test } from 'vitest'
import { testChat } from '../../testing/chat-bench.ts'
import { PDF_SCAN, pdfOfPages, pdfText } from '../../testing/documents.ts'
import { call } from '../../testing/model-server.ts'

test('the user is told which pages of an attachment did not fit, and the model can search them', async () => {
  const { chats, chatId, model, messages } = await testChat({ window: 8000 })
  const pages = Array.from(
    { length: 60 },
    (_, at) => `[Page ${at + 1}]\n${at === 35 ? 'Zebra ' : ''}${'The tenant pays. '.repeat(60)}`,
  )
  const note = await chats.attach({ chatId, name: 'note.txt', bytes: Buffer.from('Short') })
  const { id } = await chats.attach({ chatId, name: 'lease.txt', bytes: Buffer.from(pages.join('\n\n')) })
  model.queue(call('recall', { query: 'Zebra' }), 'Done.')
  await chats.run({ chatId, text: 'Read', attachmentIds: [note.id, id] })

  const [before = '', after = ''] = JSON.stringify(
    model.requests.at(-1).messages.find(({ content }: any) => content?.includes('<attachment')),
  ).split('characters left out')
  const first = before.match(/\[Page \d+\]/g)!.length
  const last = 60 - after.match(/\[Page \d+\]/g)!.length
  expect((await messages()).find(({ role }) => role === 'tool').content).toContain('Zebra')
  expect((await messages()).filter(({ kind }) => kind === 'warning').map(({ content }) => content)).toEqual([
    expect.stringMatching(new RegExp(`^lease.txt .* pages ${first} to ${last} were cut`)),
  ])
})

test('a scanned page goes with its document as a picture, also after an edit, and leaves with a draft', async () => {
  const { chats, chatId, core, sent, messages, turn } = await testChat()
  const file = { chatId, name: 'scan.pdf', bytes: pdfOfPages([pdfText('Cover'), PDF_SCAN]) }
  const stored = () => core.db.prepare('SELECT name FROM attachments ORDER BY name').pluck().all()
  await chats.run({ chatId, text: 'Read', attachmentIds: [(await chats.attach(file)).id] })
  const [{ id: messageId }] = await messages()
  await turn(() => chats.edit({ chatId, messageId, text: 'Read it' }))
  expect(sent().match(/data:image\/jpeg/g)).toHaveLength(1)

  await chats.saveDraft({ chatId, text: '', attachmentIds: [(await chats.attach(file)).id] })
  expect(stored()).toHaveLength(4)
  await chats.saveDraft({ chatId, text: '', attachmentIds: [] })
  expect(stored()).toEqual(['scan.pdf', 'scan.pdf (2)'])
})
