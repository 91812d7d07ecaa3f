import { expect, test } from 'vitest'
import { faultIn, skillFile, testChat } from '../../../testing/chat-bench.ts'
import { call, select, toolNames } from '../../../testing/model-server.ts'

const OVERFLOW = { status: 400, content: 'context_length_exceeded' }
const padded = (n: number) => `Turn-${n}. ${'filler '.repeat(200)}`
const isSummary = (message: any) => message.kind === 'summary'

async function chatOf(turns: number, options?: Parameters<typeof testChat>[0]) {
  const chat = await testChat(options)
  for (let n = 0; n < turns; n++) await chat.say(padded(n))
  return chat
}

test('over many compactions each message is summarised once or still sent, and pinned ones stay', async () => {
  const { say, model, chats, chatId, sent, messages } = await chatOf(1, { window: 4000 })
  model.sideScript = () => `Summary-${model.sideRequests.length}.`
  await chats.pinMessage({ chatId, messageId: (await messages())[0].id, pinned: true })
  for (let n = 1; n < 30; n++) await say(padded(n))

  expect(model.sideRequests.length).toBeGreaterThan(3)
  expect(sent()).toContain(padded(0))
  const seen = (JSON.stringify(model.sideRequests) + sent()).match(/Turn-[1-9]\d*/g)
  expect(seen).toEqual(Array.from({ length: 29 }, (_, n) => `Turn-${n + 1}`))
  model.sideRequests
    .slice(1)
    .forEach((request, n) => expect(request.messages[1].content).toContain(`Summary-${n + 1}.`))
})

test('a tool loop is compacted midway, and keeps its request and its skill', async () => {
  const files = { 'data.txt': 'datum '.repeat(500), 'skills/audit/SKILL.md': skillFile('audit', 'Count twice.') }
  const { say, model, sent, messages } = await testChat({ window: 6000, files })
  model.queue(
    select('audit'),
    ...Array.from({ length: 12 }, (_, n) => call('read_file', { path: 'data.txt', limit: 5000 + n })),
  )
  await say('Audit the books')
  expect((await messages()).filter(isSummary).length).toBeGreaterThan(1)
  expect(model.requests.map(faultIn).filter(Boolean)).toEqual([])
  expect(sent().match(/Audit the books|Count twice/g)).toEqual(['Count twice', 'Audit the books'])
})

test('/compact deletes temporary messages only; its summary can be edited and undone', async () => {
  const { say, model, chats, chatId, sent, messages } = await chatOf(8)
  await say('/help')
  await say('/compact the dates')
  expect(model.sideRequests[0].messages[1].content).toContain('the dates')
  const all = await messages()
  expect(all.filter((message) => message.keepContext)).toHaveLength(all.length)
  const point = all.at(-1)
  expect(point).toMatchObject({ messageCount: 6, fromId: all[0].id, throughId: all[5].id })
  expect(point.tokensAfter).toBeLessThan(point.tokensBefore)

  await chats.editSummary({ chatId, messageId: point.id, text: 'My own words' })
  await say('Next')
  expect(sent().match(/My own words|Turn-[23]/g)).toEqual(['My own words', 'Turn-3'])
  await chats.undoSummary({ chatId, messageId: point.id })
  await say('Next')
  expect(sent().match(/My own words|Turn-0/g)).toEqual(['Turn-0'])
  await expect(chats.undoSummary({ chatId, messageId: point.id })).rejects.toThrow('latest summary')
})

test.each([{ status: 400, content: 'No.' }, { content: ' ' }, { content: 'Half a summ', finish: 'length' }])(
  'a summary that fails stores nothing, and the oldest whole turns are left out: %j',
  async (reply) => {
    const { say, model, lastRequest, messages } = await testChat({ window: 4000 })
    model.sideScript = () => reply
    for (let n = 0; n < 10; n++) expect((await say(padded(n))).ending.reason).toBe('done')
    expect(lastRequest().messages[1].content).toContain('left out')
    expect(lastRequest().messages[2].content).toMatch(/^Turn-[1-9]/)
    expect((await say('/compact')).ending.reason).toBe('failed')
    const all = await messages()
    expect(all.filter((message) => message.keepContext)).toHaveLength(20)
    expect(all.some((message) => message.kind === 'warning' && message.content.includes('left out'))).toBe(true)
  },
)

test('a history larger than the window is summarised in parts', async () => {
  const { say, model, env } = await chatOf(30)
  env.PRENTICE_CONTEXT_WINDOW = '4000'
  await say('Now with a smaller model')
  expect(model.sideRequests.length).toBeGreaterThan(3)
  for (const request of model.sideRequests) expect(JSON.stringify(request).length / 4).toBeLessThan(3000)
  expect(JSON.stringify(model.sideRequests).match(/Turn-\d+/g)!.length).toBeGreaterThan(27)
})

test('an overflow that the provider reports leads to a compaction, and a lasting one to a clear failure', async () => {
  const { say, model, messages } = await chatOf(3)
  model.queue(OVERFLOW, 'It fits now')
  expect((await say('Go')).text).toBe('It fits now')
  expect((await messages()).filter(isSummary)).toHaveLength(1)
  model.script = () => OVERFLOW
  expect((await say('Go')).ending).toMatchObject({ failure: { key: 'conversation.errors.overflow' } })
})

test('a huge result is stored whole and sent clipped, and recall reads all the rest', async () => {
  const text = Array.from({ length: 900 }, (_, n) => `line ${n} 咖啡😀`).join('\n')
  const { say, model, chats, chatId, messages } = await testChat({ window: 12_000, files: { 'big.txt': text } })
  const pages: string[] = []
  model.queue(select('files'), call('read_file', { path: 'big.txt' }))
  model.script = (request) => {
    const { content } = request.messages.at(-1)
    const more = /\n\[\d+ characters.*call recall with (.*)\]/.exec(content)
    pages.push(content.slice(0, more?.index).replace(/^\[Source.*\n/, ''))
    expect(toolNames(request)).toContain('recall')
    return more ? call('recall', more[1]) : 'Read.'
  }
  await say('Read it all')
  const stored = await chats.message({ chatId, messageId: (await messages())[4].id })
  expect(pages.length).toBeGreaterThan(1)
  expect(pages.join('')).toBe(stored.content)
  expect(stored.content).toContain('line 899')
})

test('a message larger than the window is clipped, and a window too small for the prompt is named', async () => {
  const { say, sent, core } = await testChat({ window: 4000 })
  expect((await say(`${'长'.repeat(200_000)} What is this?`)).ending.reason).toBe('done')
  expect(sent()).toMatch(/To read on.*What is this/)
  expect((await say('Short')).ending.reason).toBe('done')
  const rewrite = (text = '') => text + 'Be thorough. '.repeat(1500)
  await core.agents.commitSwitch('default', { intent: 'Grow', path: 'persona.md', rewrite })
  expect((await say('Hello')).ending).toMatchObject({ failure: { key: 'conversation.errors.windowTooSmall' } })
})
