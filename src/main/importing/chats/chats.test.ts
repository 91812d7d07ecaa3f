import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { strToU8, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { chatGptChat, EXPORT_START, type GptNode, plainChat } from '../../../testing/chat-exports.ts'
import { testApp } from '../../../testing/test-app.ts'
import { splitObjects } from './split-objects.ts'

async function importer() {
  const app = await testApp()
  const { api } = app
  const source = join(app.cwd, 'export')
  const idOf = async (title: string) => (await api.chats.list({})).chats.find((chat) => chat.title === title)!.id
  return {
    ...app,
    source,
    idOf,
    bring(content: object | string, options: { withDeleted?: boolean; runId?: string } = {}) {
      writeFileSync(
        source,
        typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
      )
      return api.importing.chats({ source, ...options })
    },
    shown: async (title: string) => (await api.chats.messages({ chatId: await idOf(title) })).messages,
  }
}

const zipOf = (files: Record<string, unknown>) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, value]) => [name, strToU8(JSON.stringify(value))])))

test('a ChatGPT chat keeps its dates and branches, shows what its user saw, and goes on', async () => {
  const { api, bring, shown, idOf, model } = await importer()
  const cite = '\uE200cite\uE202turn0search1\uE201'
  const picture = { content_type: 'image_asset_pointer', asset_pointer: 'file-service://file-1' }
  const voice = { content_type: 'audio_transcription', text: '水管工报价多少？' }
  const nodes: GptNode[] = [
    ['hidden', 'root', 'user', 'Custom instructions', { metadata: { is_visually_hidden_from_conversation: true } }],
    ['ask', 'hidden', 'user', { content_type: 'multimodal_text', parts: [picture, voice] }],
    ['think', 'ask', 'assistant', { content_type: 'thoughts', thoughts: [{ content: 'Add it up.' }] }],
    ['search', 'think', 'assistant', 'search("plumber")', { recipient: 'web' }],
    ['page', 'search', 'tool', 'A fetched page'],
    ['code', 'page', 'assistant', { content_type: 'code', text: '400 + 80' }, { recipient: 'python' }],
    ['out', 'code', 'tool', { content_type: 'execution_output', text: '480' }],
    [
      'say',
      'out',
      'assistant',
      `It is 480. ${cite}`,
      { metadata: { content_references: [{ matched_text: cite, alt: '[a](https://a.example)' }] } },
    ],
    ['again', 'ask', 'assistant', 'A second try'],
  ]
  const report = await bring(
    zipOf({ 'conversations-000.json': [chatGptChat('a', nodes, { current_node: 'say' })], 'user.json': { id: 1 } }),
  )
  expect(report).toMatchObject({ added: 1, failed: 0, filesLeftOut: 1, otherFiles: ['user.json'] })

  const chatId = await idOf('About a')
  expect(await api.chats.get({ chatId })).toMatchObject({
    createdAt: EXPORT_START * 1000,
    updatedAt: (EXPORT_START + 480) * 1000,
  })
  const messages = await shown('About a')
  expect(messages).toMatchObject([
    { role: 'user', content: '水管工报价多少？\n\n[Not imported: image]', createdAt: (EXPORT_START + 60) * 1000 },
    {
      content: '```python\n400 + 80\n```\n\n```\n480\n```\n\nIt is 480. [a](https://a.example)',
      reasoning: 'Add it up.',
      model: { model: 'gpt-4o' },
    },
  ])
  expect(await api.chats.search({ query: '水管工' })).toMatchObject([{ chatId }])
  expect(await api.chats.recall({ query: '水管工的报价' })).toMatchObject([{ chatId }])

  await api.chats.switchBranch({ chatId, messageId: messages[1]!.branches![1]! })
  model.queue('Gladly.')
  await api.chats.run({ chatId, text: 'Go on' })
  expect(
    model.requests
      .at(-1)!
      .messages.map(({ content }) => content)
      .slice(1),
  ).toEqual([expect.stringContaining('水管工'), 'A second try', expect.stringContaining('Go on')])
})

test('Claude chats arrive with and without branches, with documents and artifacts, in any encoding', async () => {
  const { api, bring, shown } = await importer()
  const at = (minute: number) => `2025-05-01T10:0${minute}:00.000000Z`
  const root = '00000000-0000-4000-8000-000000000000'
  const artifact = { type: 'tool_use', name: 'artifacts', input: { title: 'Plan', language: 'js', content: 'go()' } }
  const old = [
    {
      sender: 'human',
      text: '',
      attachments: [{ file_name: 'lease.pdf', extracted_content: 'Rent is 900 złoty' }],
      files: [{ file_name: 'lease.pdf' }],
    },
    {
      sender: 'assistant',
      text: 'Hm. Done',
      content: [{ type: 'thinking', thinking: 'Hm.' }, artifact, { type: 'text', text: 'Done' }],
    },
  ]
  const branched = [
    { uuid: 'q2', parent_message_uuid: root, sender: 'human', text: 'Edited', created_at: at(3) },
    { uuid: 'q1', parent_message_uuid: root, sender: 'human', text: 'First', created_at: at(1) },
    { uuid: 'a1', parent_message_uuid: 'q1', sender: 'assistant', text: 'One', created_at: at(2) },
  ]
  const chats = [
    { uuid: '1', name: '', chat_messages: old },
    { uuid: '2', name: 'New', chat_messages: branched },
    { uuid: '3', chat_messages: [] },
  ]
  const report = await bring(Buffer.from(`\uFEFF${JSON.stringify(chats, null, 2)}`, 'utf16le'))
  expect(report).toMatchObject({ added: 2, empty: 1, filesLeftOut: 0 })
  expect(await shown('lease.pdf')).toMatchObject([
    { attachments: [{ name: 'lease.pdf' }] },
    { content: 'Plan\n\n```js\ngo()\n```\n\nDone', reasoning: 'Hm.' },
  ])
  expect(await shown('New')).toMatchObject([{ content: 'Edited', branches: [expect.any(Number), expect.any(Number)] }])
  expect(await api.chats.search({ query: 'złoty' })).toHaveLength(1)
})

test('a second import adds only what is new, and respects what was said and deleted here', async () => {
  const { api, core, bring, shown, idOf, model } = await importer()
  const ids = ['same', 'grown', 'both', 'deleted', 'purged']
  await bring(ids.map((id) => plainChat(id, ['Q', 'A'])))
  model.queue('Local answer')
  await api.chats.run({ chatId: await idOf('About both'), text: 'Local' })
  await api.chats.delete({ chatId: await idOf('About deleted') })
  core.chats.hub.store.purge(await idOf('About purged'))

  const later = [...ids, 'new'].map((id) => plainChat(id, id === 'same' ? ['Q', 'A'] : ['Q', 'A', 'Q2', 'A2']))
  expect(await bring(later)).toMatchObject({ added: 1, updated: 2, unchanged: 1, deleted: 2 })
  const textsOf = async (id: string) => (await shown(`About ${id}`)).map(({ content }) => content)
  expect(await textsOf('grown')).toEqual(['Q', 'A', 'Q2', 'A2'])
  expect(await textsOf('both')).toEqual(['Q', 'A', 'Local', 'Local answer'])
  expect((await shown('About both'))[2]!.branches).toHaveLength(2)

  expect(await bring(later, { withDeleted: true })).toMatchObject({ added: 2, updated: 0, unchanged: 4 })
  for (const id of ['deleted', 'purged']) expect(await textsOf(id)).toEqual(['Q', 'A', 'Q2', 'A2'])
})

test('a bad chat loses only itself, and is named', async () => {
  const { bring } = await importer()
  const circle = chatGptChat('circle', [
    ['a', 'b', 'user', 'x'],
    ['b', 'a', 'assistant', 'y'],
  ])
  const good = (id: string) => JSON.stringify(plainChat(id, ['Q']))
  const parts = [
    '{"title":"First","mapping":null}',
    good('a'),
    '{"title":"Typo","mapping":{,}}',
    JSON.stringify(circle),
    good('b'),
    good('c').slice(0, 90),
  ]
  const { added, failures } = await bring(`[${parts.join(',')}`)
  expect(added).toBe(2)
  expect(failures.map(({ name, reason }) => [name, reason.key])).toEqual([
    ['First', 'importing.chats.noMessages'],
    ['Typo', 'importing.unreadable'],
    ['About circle', 'importing.chats.tangled'],
    ['About c', 'importing.chats.cutOff'],
  ])
  await expect(bring({ data_files: [{ export_url: 'https://example.com/conversations-000.zip' }] })).rejects.toThrow(
    'import those',
  )
})

test('a cancelled import keeps what arrived, and the CLI brings the rest', async () => {
  const { api, core, bring, cli, source } = await importer()
  core.events.on('importing.progress', ({ runId }) => api.importing.cancel({ runId }))
  const { cancelled, added } = await bring(Array.from({ length: 300 }, (_, at) => plainChat(`c${at}`, ['Q', 'A'])))
  expect(cancelled).toBe(true)
  expect(added).toBeLessThan(300)
  expect((await api.chats.list({})).total).toBe(added)
  expect(JSON.parse((await cli(['import', source, '--yes', '--json'])).stdout)).toMatchObject({
    added: 300 - added,
    unchanged: added,
  })
})

test('objects are split alike wherever the chunks end', async () => {
  const text = fc.string({ unit: fc.constantFrom('"', '\\', '{', '}', '[', ']', '中', '😀') })
  const objects = fc.array(fc.record({ text, inner: fc.array(fc.record({ text })) }))
  const property = fc.asyncProperty(objects, fc.integer({ min: 1, max: 9 }), async (list, size) => {
    const bytes = Buffer.from(JSON.stringify(list))
    async function* chunks() {
      for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size)
    }
    expect(await Array.fromAsync(splitObjects(chunks()))).toEqual(
      list.map((one) => ({ text: JSON.stringify(one), value: one })),
    )
  })
  await fc.assert(property, { seed: 1, numRuns: 40 })
})

test('damage that unbalances quotes or braces costs only its own chat', async () => {
  const said = ['a "b" {', '} \\', '{"mapping": {"chat_messages": [']
  const input = { mapping: { a: {} } }
  const shapes = [
    (id: number) => ({ title: `${id} {"`, mapping: { a: { said }, b: {} }, id }),
    (id: number) => ({ id, account: { uuid: '}' }, chat_messages: [{ said, input }, {}] }),
  ]
  const damage = fc.record({ at: fc.nat(), cut: fc.nat(40), put: fc.constantFrom('', '"', '{', '}', '}}}', '\\') })
  const layout = fc.record({
    shape: fc.constantFrom(...shapes),
    indent: fc.nat(1),
    size: fc.integer({ min: 1, max: 999 }),
  })
  const property = fc.asyncProperty(damage, layout, async ({ at, cut, put }, { shape, indent, size }) => {
    const texts = [0, 1, 2, 3, 4].map((id) => JSON.stringify(shape(id), null, indent))
    const broken = (text: string) => text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut)
    const bytes = Buffer.from(`[${texts.map((text, id) => (id % 2 ? broken(text) : text)).join(',')}]`)
    async function* chunks() {
      for (let from = 0; from < bytes.length; from += size) yield bytes.subarray(from, from + size)
    }
    const read = (await Array.fromAsync(splitObjects(chunks()))).map(({ value }) => value)
    expect(read.filter((chat) => [0, 2, 4].includes(chat?.id as number))).toEqual([0, 2, 4].map(shape))
  })
  await fc.assert(property, { seed: 1, numRuns: 400 })
})
