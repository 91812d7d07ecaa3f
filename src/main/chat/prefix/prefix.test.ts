import { expect, test, vi } from 'vitest'
import { openTestChat, skillFile, testChat } from '../../../testing/chat-bench.ts'
import { extendsRequest, longChat, skillAt } from '../../../testing/long-chat.ts'
import { call, select, toolNames } from '../../../testing/model-server.ts'
import { writeFiles } from '../../../testing/world.ts'
import type { ModelRequest } from '../../models/service.ts'

const files = { 'a.txt': 'The text of a.' }
const lastText = (request: any): string => request.messages.at(-1).content

test('a late tool is described at the end and called through the dispatcher, and the chat shows the real one', async () => {
  const { say, model, rewrites, lastRequest, chats, chatId } = await longChat({ files })
  model.queue(
    select('files'),
    call('use_tool', { name: 'read_file', arguments: { path: 'a.txt' } }),
    call('use_tool', { tool: 'Read', arguments: '{"path":"a.txt","limit":"1"}' }),
    call('use_tool', { name: 'read_file', path: 'a.txt', limit: 2 }),
    call('read_file', { path: 'a.txt', limit: 3 }),
    call('use_tool', { path: 'a.txt' }),
  )
  const { messages } = await say('Read a.txt')
  expect(lastText(model.requests[3])).toMatch(/# Files.*through use_tool.*"name":"read_file"/s)
  expect(toolNames(lastRequest())).toEqual(['select_skill', 'recall', 'use_tool'])
  expect(rewrites()).toBe(0)
  const results = messages.filter((message) => message.role === 'tool').slice(1)
  expect(results.map(({ toolName, isError }) => isError || toolName)).toEqual([...Array(4).fill('read_file'), true])
  expect(messages[3]).toMatchObject({ toolCalls: [{ name: 'read_file', arguments: '{"path":"a.txt"}' }] })
  expect(JSON.stringify(messages.slice(0, -3))).not.toContain('use_tool')
  expect(model.requests[4].messages.at(-2).tool_calls[0].function.name).toBe('use_tool')
  expect((await chats.context({ chatId })).tools).toEqual(expect.arrayContaining(['read_file', 'edit_file']))
})

test('a provider that takes late tools gets them its own way, and no dispatcher', async () => {
  const { say, model, core } = await testChat({ files })
  const requests: ModelRequest[] = []
  const real = await core.models.get()
  const complete: typeof real.complete = (request) => (requests.push(request), real.complete(request))
  vi.spyOn(core.models, 'get').mockResolvedValue({ ...real, takesLateTools: true, complete })
  model.queue(select('web'))
  await say('word '.repeat(5000))
  expect(requests.map(({ tools }) => tools.map(({ name }) => name))).toEqual([['select_skill'], ['select_skill']])
  expect(requests[1]?.messages.at(-1)).toMatchObject({
    role: 'tool',
    addsTools: [{ name: 'fetch_url' }, { name: 'web_search' }],
  })
})

test('a first request that is long offers only select_skill, and keeps its prefix until it needs tools', async () => {
  const { say, model, lastRequest } = await testChat()
  await say('word '.repeat(5000))
  await say('Thanks')
  expect(toolNames(lastRequest())).toEqual(['select_skill'])
  model.queue(select('web'))
  await say('Look it up')
  expect(toolNames(lastRequest())).toEqual(['select_skill', 'fetch_url', 'web_search', 'recall', 'use_tool'])
})

test('PRENTICE_LATE_TOOLS=declared declares the core tools once the chat is long', async () => {
  const { world } = await testChat({ files })
  const { say, model } = await openTestChat(world, { env: { ...world.env, PRENTICE_LATE_TOOLS: 'declared' } })
  await say('Hello')
  model.queue(select('files'))
  await say('word '.repeat(5000))
  expect(toolNames(model.requests[0])).toEqual(['select_skill'])
  expect(toolNames(model.requests[1])).toEqual(expect.arrayContaining(['read_file', 'bash', 'update_agent']))
  expect(extendsRequest(model.requests[1], model.requests[2])).toBe(true)
  expect(lastText(model.requests[2])).not.toContain('use_tool')
})

test('a skill made by a tool call is announced, and no list of names rules it out', async () => {
  const { say, model, rewrites, lastRequest } = await longChat()
  const content = skillFile('fresh', 'Fresh text.')
  model.queue(call('write_file', { path: 'skills/fresh/SKILL.md', content }), select('fresh'))
  await say('Make one', ['files'])
  expect(lastText(model.requests.at(-2))).toContain('fresh: The fresh skill.')
  expect(lastRequest().tools[0].function.parameters.properties.skill_name.enum).toBeUndefined()
  expect(lastText(lastRequest())).toContain('Fresh text.')
  expect(rewrites()).toBe(0)
})

test('a new memory comes at the end; once it is undone its words are gone, and the model is told', async () => {
  const { say, commit, api, rewrites, lastRequest, sent, lastMiss, model } = await longChat()
  const { commit: version } = await commit('memory/pets.md', () => '- The cat is Miso.')
  await say('Well?')
  expect(lastText(lastRequest())).toMatch(/New in your memory.*Miso/s)
  expect(rewrites()).toBe(0)

  const { id, hash } = await api.agents.undo({ agentId: 'default', commit: version })
  await api.agents.apply({ id, hash })
  model.queue({ content: 'Hm.', usage: { prompt_tokens: 6000, completion_tokens: 1 } })
  await say('And now?')
  await say('Sure?')
  expect(sent()).not.toContain('Miso')
  expect(sent().match(/took back \\"Edit memory\/pets.md\\".*?no longer in force/g)).toHaveLength(1)
  expect([rewrites(), await lastMiss()]).toEqual([1, 'taken-back'])
  expect((await say('/token')).text).toContain('Last cache miss: a change or a memory was taken back.')
})

test("an edit of a skill comes at the end, with the local API's text; once it is undone its words are gone", async () => {
  const { say, model, cwd, rewrites, lastRequest, sent, lastMiss } = await longChat({
    files: skillAt('haiku', 'Count.'),
  })
  await say('/haiku rain')
  writeFiles(cwd, skillAt('haiku', 'Count.\n\nAlways rhyme.'))
  model.queue(select('shell'))
  await say('Again')
  expect(lastText(model.requests.at(-2))).toMatch(/haiku has these new or longer passages:\n\nAlways rhyme.$/)
  expect(lastText(lastRequest())).toContain('## Local API')
  expect(rewrites()).toBe(0)
  writeFiles(cwd, skillAt('haiku', 'Count.'))
  await say('Once more')
  expect([sent().includes('Always rhyme'), await lastMiss()]).toEqual([false, 'taken-back'])
})

test('a branch keeps what it was told, also after another branch has changed their shared start', async () => {
  const { say, chats, chatId, turn, commit, sent, cwd } = await longChat({ files: skillAt('haiku', 'Count.') })
  await commit('memory/a.md', () => '- Fact one.')
  const [, reply] = (await say('/haiku rain')).messages
  await commit('memory/b.md', () => '- Fact two.')
  await say('More')
  writeFiles(cwd, skillAt('haiku', 'Rhyme.'))
  await turn(() => chats.regenerate({ chatId, messageId: reply!.id }))
  await chats.switchBranch({ chatId, messageId: reply!.id })
  await say('Go on')
  expect(sent().match(/Fact one|Fact two|Rhyme\.|Count\./g)).toEqual(['Fact one', 'Fact two', 'Rhyme.'])
})

test('a long chat stored with no prefix, as 0.1.0 stored them, gets one and keeps its skills', async () => {
  const { say, model, core, sent, lastRequest } = await testChat({ files: skillAt('errand', 'Do $ARGUMENTS') })
  model.queue(select('files'))
  await say(`/errand ${'word '.repeat(5000)}`)
  core.db.exec("UPDATE messages SET details = json_remove(details, '$.prefix', '$.headId')")
  await say('Go on')
  model.queue(select('web'))
  await say('And on')
  expect(toolNames(lastRequest())).toEqual(expect.arrayContaining(['edit_file', 'use_tool']))
  expect(sent().match(/# Files|Do word/g)).toEqual(['Do word', '# Files'])
  expect(extendsRequest(model.requests.at(-3), lastRequest())).toBe(true)
})

test('a cache that the provider let go is told from one that we moved', async () => {
  const { say, model, lastMiss } = await longChat()
  const usage = (cached_tokens: number) => ({
    content: 'Yes.',
    usage: { prompt_tokens: 6000, completion_tokens: 1, prompt_tokens_details: { cached_tokens } },
  })
  model.queue(usage(5900), usage(5900), usage(0))
  await say('One')
  await say('Two')
  expect(await lastMiss()).toBe('short')
  await say('Three')
  expect(await lastMiss()).toBe('expired')
})

test('old images are dropped many at a time, and the model can look at one again', async () => {
  const { chats, chatId, model, say, rewrites, lastMiss, sent } = await longChat()
  const picture = (n: number) => Buffer.from(`\x89PNG picture ${n}`, 'latin1')
  for (let n = 0; n < 30; n++) {
    const { id } = await chats.attach({ chatId, name: `${n}.png`, bytes: picture(n) })
    await chats.run({ chatId, text: 'Look', attachmentIds: [id] })
  }
  const counts = model.requests.map((request) => JSON.stringify(request).split('data:image').length - 1)
  expect([Math.max(...counts), counts.at(-1), rewrites(), await lastMiss()]).toEqual([20, 15, 1, 'images'])
  expect(sent()).not.toContain(picture(0).toString('base64'))
  model.queue(call('recall', { source: /0\.png.*?(image:\d+-1)/.exec(sent())?.[1] }))
  await say('The first again')
  expect(sent()).toContain(picture(0).toString('base64'))
})

test('an image that is dropped before the model has seen it is marked on its message', async () => {
  const { chats, chatId, model, messages } = await longChat()
  async function look(numbers: number[]) {
    const attach = (n: number) =>
      chats.attach({ chatId, name: `${n}.png`, bytes: Buffer.from(`\x89PNG ${n}`, 'latin1') })
    const attachmentIds = (await Promise.all(numbers.map(attach))).map(({ id }) => id)
    await chats.run({ chatId, text: 'Look', attachmentIds })
  }
  await look([0])
  model.queue({ status: 401, content: 'No key' })
  await look([1, 2])
  await look(Array.from({ length: 19 }, (_, n) => n + 3))
  const marked = (await messages()).flatMap(({ attachments = [] }) => attachments).filter(({ unseenBy }) => unseenBy)
  expect(marked).toMatchObject([{ name: '1.png', unseenBy: 'scripted' }])
})

test('a summary is asked for on the cached prefix, and as text if the model goes on working instead', async () => {
  const { say, model, lastRequest } = await longChat()
  for (const text of ['One', 'Two', 'Three']) await say(text)
  const before = lastRequest()
  model.sideScript = (request) => (request.tools ? select('files') : 'The summary.')
  await say('/compact')
  const [onPrefix, asText] = model.sideRequests
  expect(onPrefix.tools).toEqual(before.tools)
  expect(onPrefix.messages.slice(0, -1)).toEqual(before.messages.slice(0, onPrefix.messages.length - 1))
  expect(asText.tools).toBeUndefined()
  await say('Go on')
  expect(lastRequest().messages[1].content).toContain('The summary.')
})

test('a chat is compacted before its price steps up, but is not cut for that', async () => {
  const { say, core, model, chats, chatId, sent } = await longChat({ window: 1_000_000 })
  const real = await core.models.get()
  vi.spyOn(core.models, 'get').mockResolvedValue({ ...real, priceStepsAt: 100_000 })
  expect((await chats.context({ chatId })).limit).toBe(95_000)
  await say('many '.repeat(50_000))
  expect(model.sideRequests).toHaveLength(0)
  await say(`${'more '.repeat(120_000)}END`)
  expect(model.sideRequests).toHaveLength(1)
  expect([sent().includes('many many'), sent().includes('more END'), sent().includes('left out. To read on')]).toEqual([
    false,
    true,
    false,
  ])
})
