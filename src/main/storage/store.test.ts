import { existsSync } from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { testChat } from '../../testing/chat-bench.ts'
import { writeFiles } from '../../testing/world.ts'
import { looseTermsOf } from './search-text.ts'

async function chatWith(texts: string[]) {
  const chat = await testChat()
  const ids = texts.map((content) => chat.core.chats.hub.post(chat.chatId, { role: 'user', content }).id)
  return { ...chat, ids }
}

test('pages lead both ways from any message, and carry only the start of a long one', async () => {
  const { chats, chatId, ids } = await chatWith([...'abcdefg'.split(''), 'h'.repeat(200_000)])
  const page = async (at: object) => {
    const { messages, hasOlder, hasNewer } = await chats.messages({ chatId, limit: 3, ...at })
    return `${hasOlder ? '<' : ''}${messages.map(({ content }) => content[0]).join('')}${hasNewer ? '>' : ''}`
  }
  const at = [{}, { before: ids[2] }, { after: ids[2] }, { around: ids[3] }, { after: ids[7] }, { before: ids[0] }]
  expect(await Promise.all(at.map(page))).toEqual(['<fgh', 'ab>', '<def>', '<cde>', '<', '>'])
  expect((await chats.messages({ chatId })).messages.at(-1)).toMatchObject({ fullLength: 200_000 })
  expect((await chats.message({ chatId, messageId: ids[7]! })).content).toHaveLength(200_000)
})

test.each([
  ['咖啡', ['咖啡']],
  ['啡馆', ['啡馆']],
  ['咖 店', []],
  ['typescript', ['TypeScript']],
  ['用TypeScript', ['用TypeScript']],
  ['gr', ['gr']],
  ['green te', ['green']],
  ['ee', []],
  ['ＴＹＰＥ', ['Type']],
  ['コーヒー', ['コーヒー']],
  ['"green tea"', ['green tea']],
  ['"tea green"', []],
  ['tea NOT green', []],
  ['main.ts(', ['main.ts(']],
  ['* " - :', []],
])('searching for %s', async (query, matches) => {
  const { chats } = await chatWith(['我想去咖啡馆用TypeScript写代码', 'コーヒーが好き', 'green tea in main.ts(12)'])
  expect((await chats.search({ query })).map(({ excerpt }) => excerpt.match)).toEqual(matches)
})

test('a hit names its message and its branch, and a title is found too', async () => {
  const { chats, chatId, ids, turn } = await chatWith(['about herons'])
  await turn(() => chats.edit({ chatId, messageId: ids[0]!, text: 'about storks' }))
  expect(await chats.search({ query: 'heron' })).toMatchObject([{ chatId, messageId: ids[0], onOtherBranch: true }])
  await chats.update({ chatId, title: 'Wading birds' })
  expect(await chats.search({ query: 'BIRDS' })).toMatchObject([{ chatId, excerpt: { match: 'birds' } }])
})

test('a passage says where its words are, and looking at one changes no branch', async () => {
  const { chats, chatId, turn, messages } = await chatWith([])
  const { id } = await chats.attach({
    chatId,
    name: 'birds.txt',
    bytes: Buffer.from(`${'reed '.repeat(900)}a bittern`),
  })
  await chats.run({ chatId, text: `${'mud '.repeat(1000)}an egret`, attachmentIds: [id] })
  const messageId = (await messages())[0].id
  await turn(() => chats.edit({ chatId, messageId, text: 'Storks' }))
  const at = (match: string) => chats.passage({ chatId, messageId, match })
  expect(await at('egret')).toMatchObject({ onOtherBranch: true, offset: 4003, excerpt: { match: 'egret' } })
  expect(await at('bittern')).toMatchObject({ attachment: { id }, excerpt: { match: 'bittern', after: '' } })
  const [hit] = await chats.search({ query: 'egret' })
  expect(hit.excerpt.after).toMatch(/^ birds.txt: reed/)
  expect((await messages())[0].content).toBe('Storks')
})

test('going back to a branch opens the reply that was last used', async () => {
  const { chats, chatId, model, say, turn, messages } = await chatWith([])
  const last = async () => (await messages()).at(-1)
  model.queue('One', 'Two', 'Other', 'Three')
  await say('Ask')
  const [ask, one] = await messages()
  await turn(() => chats.regenerate({ chatId, messageId: one.id }))
  await chats.switchBranch({ chatId, messageId: one.id })
  await turn(() => chats.edit({ chatId, messageId: ask.id, text: 'Ask again' }))
  const other = await last()
  await chats.switchBranch({ chatId, messageId: ask.id })
  expect((await last()).content).toBe('One')
  await turn(() => chats.regenerate({ chatId, messageId: one.id }))
  for (const messageId of [other.id, ask.id]) await chats.switchBranch({ chatId, messageId })
  expect((await last()).content).toBe('Three')
})

test('a deleted chat can be restored for 30 days, and is then purged with its files', async () => {
  const { chats, chatId, core, world } = await chatWith(['a secret plan'])
  const { scratchDir } = await chats.get({ chatId })
  writeFiles(scratchDir, { 'made.txt': '' })
  await chats.delete({ chatId })
  expect([(await chats.list({})).total, await chats.search({ query: 'plan' })]).toEqual([0, []])
  await expect(chats.create({ id: chatId })).rejects.toThrow('restore')
  await chats.restore({ chatId })
  expect(await chats.search({ query: 'plan' })).toHaveLength(1)

  await chats.delete({ chatId })
  vi.setSystemTime(Date.now() + 31 * 24 * 60 * 60 * 1000)
  onTestFinished(() => void vi.useRealTimers())
  await chats.delete({ chatId: (await chats.create({ cwd: world.cwd })).id })
  await vi.waitFor(() => expect(core.db.prepare('SELECT count(*) FROM messages').pluck().get()).toBe(0))
  expect(core.db.prepare("SELECT count(*) FROM message_search('plan')").pluck().get()).toBe(0)
  expect(existsSync(scratchDir)).toBe(false)
})

test('pinned chats come first, and an id must be able to name a folder', async () => {
  const { chats, chatId } = await chatWith([])
  await chats.update({ chatId, pinned: true })
  await chats.create({ id: '周报.2' })
  await chats.update({ chatId: '周报.2', title: '周报' })
  expect((await chats.list({})).chats.map(({ id }) => id)).toEqual([chatId, '周报.2'])
  expect((await chats.create({ id: chatId.toUpperCase() })).id).toBe(chatId)
  for (const id of ['../up', 'a/b', '..', 'end.', '', 'nul', 'COM1.txt'])
    await expect(chats.create({ id })).rejects.toThrow('id:')
})

test('an empty chat is not listed, and one with only a draft is listed on request', async () => {
  const { chats, chatId, say } = await chatWith([])
  const totals = async () => [(await chats.list({})).total, (await chats.list({ withDrafts: true })).chats.length]
  await say('/help')
  expect(await totals()).toEqual([0, 0])
  await chats.saveDraft({ chatId, text: 'Half a thought' })
  expect(await totals()).toEqual([0, 1])
  await say('/use files')
  expect(await totals()).toEqual([1, 1])
})

test('an attachment is deleted once nothing holds it', async () => {
  const { chats, chatId, core, world } = await chatWith([])
  const attach = async (name: string) => (await chats.attach({ chatId, name, bytes: Buffer.from(name) })).id
  const stored = () => core.db.prepare('SELECT name FROM attachments ORDER BY name').pluck().all()
  const [sent, removed, drafted] = [await attach('sent'), await attach('removed'), await attach('drafted')]
  await attach('forgotten')
  await chats.saveDraft({ chatId, text: '', attachmentIds: [sent, removed, drafted] })
  await chats.run({ chatId, text: 'Read it', attachmentIds: [sent] })
  await chats.saveDraft({ chatId, text: '', attachmentIds: [drafted] })
  expect(stored()).toEqual(['drafted', 'forgotten', 'sent'])

  vi.setSystemTime(Date.now() + 2 * 24 * 60 * 60 * 1000)
  onTestFinished(() => void vi.useRealTimers())
  await chats.delete({ chatId: (await chats.create({ cwd: world.cwd })).id })
  await vi.waitFor(() => expect(stored()).toEqual(['drafted', 'sent']))
})

test.each([
  ['## Birds\n\n- **Grey** [heron](https://a.example) in `reeds`', 'Birds Grey heron in reeds'],
  ['| a | b |\n|---|---|\n| heron | 2 |', 'a · b heron · 2'],
  ['这是**「苍鹭」**的 heron', '这是「苍鹭」的 heron'],
  [`\`\`\`py\n${' '.repeat(900)}x\n__heron__ = 2*3*4\n\`\`\``, 'x __heron__ = 2*3*4'],
  ['[bird](/heron)', '[bird](/heron)'],
])('the excerpt of a reply reads as it is shown (%#)', async (reply, shown) => {
  const { chats, model, say } = await chatWith([])
  model.queue(reply)
  await say('Go')
  const [hit] = await chats.search({ query: 'heron' })
  expect(Object.values(hit!.excerpt).join('').replace('…', '')).toBe(shown)
})

test('recall prefers rare words and short messages, takes other endings, and stays in its chat', async () => {
  const texts = ['the report is late', `report ${'filler '.repeat(20)} deployment`, 'a report on deployments', 'report']
  const { chats, chatId, core, ids } = await chatWith(texts)
  const { hub } = core.chats
  hub.post((await chats.create({})).id, { role: 'user', content: 'report deploying' })
  const options = { throughId: Infinity, except: [ids[3]!], limit: 8 }
  const found = await hub.store.search.recall(chatId, looseTermsOf('deploying reports'), options)
  expect(found.map(({ id }) => id)).toEqual([ids[2], ids[1], ids[0]])
})
