import { getEventListeners } from 'node:events'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { faultIn, openTestChat, testChat } from '../../testing/chat-bench.ts'
import { call, select, withoutTimes } from '../../testing/model-server.ts'

const SLOW = { content: 'word '.repeat(500), pace: 5 }
const write = (path: string) => ({ name: 'write_file', arguments: { path, content: 'x' } })
const said = (messages: any[]) => messages.filter((m) => m.role !== 'system').map((m) => m.content)

test('a reply records the version of the agent and the skills behind it, and is there after a restart', async () => {
  const { model, say, core, world } = await testChat()
  model.queue(select('files'), { content: 'Hi', reasoning: 'Hm', usage: { prompt_tokens: 900, completion_tokens: 5 } })
  expect(await say('Hello  there')).toMatchObject({ text: 'Hi', ending: { reason: 'done' } })
  const { commit } = await core.agents.current('default')
  await core.close()

  const { messages, chats, chatId } = await openTestChat(world)
  expect((await messages()).at(-1)).toMatchObject({ agentCommit: commit, skills: ['files'], reasoning: 'Hm' })
  expect(await chats.get({ chatId })).toMatchObject({ title: 'Hello there', totals: { inputTokens: 900 } })
  expect(withoutTimes(JSON.parse((await chats.lastRequest({ chatId }))!.json))).toEqual(model.requests.at(-1))
})

test('a failure keeps the message, and Retry goes on without running the tool again', async () => {
  const { model, say, chats, chatId, turn, cwd, messages } = await testChat()
  model.queue(select('files'), { calls: [write('a.txt')] }, { status: 404, content: 'Bad day' })
  expect((await say('Write it', ['files'])).ending).toMatchObject({
    failure: { text: expect.stringContaining('Bad day') },
  })
  rmSync(join(cwd, 'a.txt'))
  expect(await turn(() => chats.resume({ chatId, allow: ['files'] }))).toEqual({ reason: 'done' })
  expect(existsSync(join(cwd, 'a.txt'))).toBe(false)
  expect((await messages()).map((m) => m.role).join()).toBe('user,assistant,tool,assistant,tool,assistant')
})

test('a turn ends at the step limit, and /continue goes on', async () => {
  const { model, say, api } = await testChat()
  await api.settings.update({ stepLimit: 2 })
  model.queue(select('files'), select('web'), 'Finally')
  expect((await say('Go')).ending).toEqual({ reason: 'step-limit' })
  expect(await say('/continue')).toMatchObject({ text: 'Finally', ending: { reason: 'done' } })
  await say('/continue')
  expect(model.requests).toHaveLength(3)
})

test.each([
  [{ content: '\n```' }, '\n```'],
  [{ reasoning: 'Hm.', content: '\n```' }, '\n```'],
  [{ reasoning: 'Hm.', content: '\n\ny = 2' }, '\n\ny = 2'],
  [{ reasoning: '\nHm.\n', content: '\n\n + 2' }, ' + 2'],
  [{ content: '<think>Hm.</think>\n```' }, '\n```'],
  [{ content: '<think>\nHm.\n</think>\n\n\n  y = 2' }, '\n  y = 2'],
])('a continued reply keeps the white space that it starts with, and a new one does not: %j', async (rest, kept) => {
  const { model, say, messages } = await testChat()
  model.queue({ content: '\n\n```py\nx = 1', finish: 'length' }, rest)
  await say('Go')
  await say('/continue')
  const replies = (await messages()).filter(({ role }) => role === 'assistant')
  expect(replies.map(({ content }) => content)).toEqual(['```py\nx = 1', kept])
})

test('a chat opened mid-stream has the reply so far; Stop keeps it and returns the queue to the draft', async () => {
  const { model, chats, chatId, next, messages, turn, lastRequest } = await testChat()
  model.queue(SLOW)
  await Promise.all([next('chats.delta'), chats.send({ chatId, text: 'Talk' })])
  expect(await chats.send({ chatId, text: 'And then' })).toEqual({ queued: true })
  expect((await chats.run({ chatId, text: '/help' })).text).toContain('/compact')
  expect(await chats.get({ chatId })).toMatchObject({
    activity: 'running',
    turn: { text: expect.stringMatching(/^word/) },
    queue: [{ text: 'And then' }],
  })
  expect((await chats.stop({ chatId })).text).toBe('And then')
  expect((await messages()).at(-1)).toMatchObject({ incomplete: 'stopped', content: expect.stringMatching(/^word/) })

  await turn(() => chats.resume({ chatId }))
  expect(faultIn(lastRequest())).toBeUndefined()
  expect(lastRequest().messages.at(-1).content).toContain('cut off')
})

test('messages sent during a turn are answered in order', async () => {
  const { model, chats, chatId, say, messages } = await testChat()
  model.script = (request) => ({ content: `Re: ${request.messages.at(-1).content}`, pace: 1 })
  await chats.send({ chatId, text: 'one' })
  await chats.send({ chatId, text: 'two' })
  await say('three')
  expect(said(await messages())).toEqual(['one', 'Re: one', 'two', 'Re: two', 'three', 'Re: three'])
})

test('a question waits for an answer that it offers; Stop at a question runs nothing more', async () => {
  const { model, chats, chatId, next, cwd, say, lastRequest } = await testChat()
  model.queue(select('files'), { calls: [write('a.txt'), write('b.txt'), write('c.txt')] })
  const asked = async (file: string) =>
    (await next('chats.turn', ({ turn }) => turn.question?.subject.includes(file))).turn.question.id
  const [questionId] = await Promise.all([asked('a.txt'), chats.send({ chatId, text: 'Write' })])
  expect((await chats.list({})).chats[0]!.activity).toBe('asking')
  await expect(chats.answer({ chatId, questionId: 'stale', answer: { choice: 'once' } })).rejects.toThrow('no longer')
  await Promise.all([asked('b.txt'), chats.answer({ chatId, questionId, answer: { choice: 'once' } })])
  await chats.stop({ chatId })

  expect(['a', 'b', 'c'].map((name) => existsSync(join(cwd, `${name}.txt`)))).toEqual([true, false, false])
  await say('Well?')
  expect(faultIn(lastRequest())).toBeUndefined()
  const results = lastRequest().messages.filter(({ role }: any) => role === 'tool')
  for (const { content } of results.slice(-2)) expect(content).toContain('did not run')
})

test('Stop ends a running command, and the model hears what it had printed', async () => {
  const { model, chats, chatId, next, messages } = await testChat()
  model.queue(select('shell'), call('bash', { command: 'echo started; sleep 60' }))
  await Promise.all([
    next('chats.delta', ({ to }) => to === 'output'),
    chats.send({ chatId, text: 'Go', allow: ['shell'] }),
  ])
  await chats.stop({ chatId })
  expect((await messages()).at(-1)).toMatchObject({ role: 'tool', content: expect.stringContaining('started') })
})

test('one process runs a turn at a time, the others follow it, and quitting leaves a chat that goes on', async () => {
  const first = await testChat()
  const second = await openTestChat(first.world, { watch: true })
  const { chatId } = first
  first.model.queue({ ...SLOW, pace: 50 })
  const seen = second.next('chats.changed', (chat) => chat.activity === 'elsewhere')
  await Promise.all([first.next('chats.delta'), first.chats.send({ chatId, text: 'Talk' }), seen])
  await expect(second.say('Me too')).rejects.toThrow('Another Prentice process')
  await expect(second.chats.delete({ chatId })).rejects.toThrow('Another Prentice process')

  await first.core.close()
  expect((await second.chats.get({ chatId })).ending).toEqual({ reason: 'interrupted' })
  expect((await second.say('Now me')).text).toBe('Done.')
})

test('editing and regenerating make branches that keep the original, each with its own skills', async () => {
  const { model, say, chats, chatId, turn, messages, sent } = await testChat()
  model.queue('A1', select('files'), 'B1', 'B2', 'B3')
  await say('A')
  await say('B')
  const original = (await messages())[2]
  await turn(() => chats.edit({ chatId, messageId: original.id, text: 'B edited' }))
  expect(sent()).not.toContain('read_file')
  const reply = (await messages()).at(-1)
  await turn(() => chats.regenerate({ chatId, messageId: reply.id }))
  const shown = await messages()
  expect(said(shown)).toEqual(['A', 'A1', 'B edited', 'B3'])
  expect(shown.map((m) => m.branches?.[0])).toEqual([undefined, undefined, original.id, reply.id])

  await chats.switchBranch({ chatId, messageId: original.id })
  expect(said(await messages()).at(-1)).toBe('B1')
  expect((await chats.context({ chatId })).skills).toEqual(['files'])
  await chats.switchBranch({ chatId, messageId: reply.id })
  expect(said(await messages())).toEqual(['A', 'A1', 'B edited', 'B2'])
  expect(JSON.parse((await chats.export({ chatId, format: 'json' })).text).messages).toHaveLength(9)
})

test('stopping a regeneration that has nothing to show brings the original back', async () => {
  const { say, model, chats, chatId, messages } = await testChat()
  await say('Hello')
  model.queue(() => new Promise(() => {}))
  await chats.regenerate({ chatId, messageId: (await messages())[1].id })
  await chats.stop({ chatId })
  expect(said(await messages())).toEqual(['Hello', 'Done.'])
})

test('a mistyped command keeps its text; a path, or a leading space, is an ordinary message', async () => {
  const { say, chats, chatId, model, sent } = await testChat()
  expect((await say('/compcat a long request')).ending).toMatchObject({ failure: { kind: 'not-found' } })
  expect(await chats.get({ chatId })).toMatchObject({ draft: { text: '/compcat a long request' }, ending: undefined })
  await say('/etc/hosts is broken')
  await say(' /tmp is full')
  expect(model.requests).toHaveLength(2)
  expect(sent()).not.toContain('compcat')
  await expect(say(' \n')).rejects.toThrow('empty')
})

test('a key in a tool result reaches neither the model nor an export', async () => {
  const { model, say, sent, chats, chatId } = await testChat({ files: { 'notes.txt': 'key: sk-scripted-key' } })
  model.queue(select('files'), call('read_file', { path: 'notes.txt' }))
  await say('Read it')
  expect(sent()).toContain('key: ')
  expect(sent()).not.toContain('sk-scripted-key')
  await say('It is sk-scripted-key')
  for (const format of ['json', 'markdown'] as const) {
    expect((await chats.export({ chatId, format })).text).not.toContain('sk-scripted-key')
  }
})

test('a draft and its attachments survive a restart, and reach the model', async () => {
  const first = await testChat()
  const { chatId } = first
  const picture = readFileSync(join(import.meta.dirname, '../../../resources/icons/icon-256.png'))
  const files = [
    await first.chats.attach({ chatId, name: 'plan.txt', bytes: Buffer.from('\uFEFF周五发布') }),
    await first.chats.attach({ chatId, name: 'icon.png', bytes: picture }),
  ]
  const draft = { chatId, text: 'See these', attachmentIds: files.map(({ id }) => id) }
  await first.chats.saveDraft(draft)
  await first.core.close()

  const { chats, sent, say, turn } = await openTestChat(first.world)
  await say('From a script')
  expect((await chats.get({ chatId })).draft).toEqual({ text: 'See these', attachments: files })
  await turn(() => chats.send(draft))
  expect(sent()).toContain('周五发布')
  expect(sent()).toContain(`data:image/png;base64,${picture.toString('base64')}`)
  expect((await chats.get({ chatId })).draft.text).toBe('')
  expect(await chats.search({ query: '发布' })).toHaveLength(1)
})

test('a program that stays open has the model name a chat, once', async () => {
  const { model, say, next } = await testChat({ watch: true })
  model.sideScript = () => '"Trip to Kyoto".'
  await Promise.all([next('chats.changed', ({ title }) => title === 'Trip to Kyoto'), say('Plan a week in Kyoto')])
  await say('And Nara')
  expect(model.sideRequests).toHaveLength(1)
})

test('once a chat is named, the app holds nothing of that request', async () => {
  const { core, model, chats, next } = await testChat({ watch: true })
  async function chatNamed(name: string) {
    model.sideScript = () => name
    const { id: chatId } = await chats.create({})
    await Promise.all([next('chats.changed', ({ title }) => title === name), chats.run({ chatId, text: 'Hello' })])
  }
  await chatNamed('First')
  const onClose = vi.spyOn(core, 'onClose')
  const listeners = getEventListeners(core.closing, 'abort')
  await chatNamed('Second')
  expect(onClose).not.toHaveBeenCalled()
  expect(getEventListeners(core.closing, 'abort')).toEqual(listeners)
})

test('a working folder that has gone is named, and the message is kept', async () => {
  const { say, cwd, messages } = await testChat()
  rmSync(cwd, { recursive: true })
  expect((await say('Hello')).ending).toMatchObject({ failure: { text: expect.stringContaining(cwd) } })
  expect(said(await messages())).toEqual(['Hello'])
})

test('@ completes paths, near ones first, without entering dependencies', async () => {
  const paths = ['src/main.ts', 'src/deep/domain.ts', 'Main.md', 'node_modules/x/main.js', '.env']
  const { chats, chatId } = await testChat({ files: Object.fromEntries(paths.map((path) => [path, ''])) })
  const complete = (query: string) => chats.completePath({ chatId, query })
  expect(await complete('main')).toEqual(['Main.md', 'src/main.ts', 'src/deep/domain.ts'])
  expect(await complete('src/')).toEqual(['src/deep/', 'src/main.ts'])
  expect(await complete('missing/x')).toEqual([])
})

test('a regeneration that fails shows the original again, and why', async () => {
  const { say, model, chats, chatId, messages, turn } = await testChat()
  model.queue('Original', { status: 404, content: 'Not today' })
  const [, reply] = (await say('Hello')).messages
  await turn(() => chats.regenerate({ chatId, messageId: reply!.id }))
  expect((await messages()).map(({ content }) => content)).toEqual([
    'Hello',
    'Original',
    expect.stringContaining('Not today'),
  ])
  expect((await chats.get({ chatId })).ending).toEqual({ reason: 'done' })
})
