import { once } from 'node:events'
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { faultIn, skillFile, testChat } from '../../../testing/chat-bench.ts'
import { call, type Script, type ScriptedReply, select, toolNames } from '../../../testing/model-server.ts'
import { writeFiles } from '../../../testing/world.ts'

type Chat = Awaited<ReturnType<typeof testChat>>

const task = (prompt: string, more = {}) => ({ name: 'task', arguments: { prompt, ...more } })
const write = (path: string) => call('write_file', { path, content: 'x' })
const never = () => new Promise<string>(() => {})
const firstLineOf = (request: any): string => request.messages[1].content.split('\n')[0]
const resultsIn = (messages: any[]) => messages.filter(({ role }) => role === 'tool')

/** Gives each chat, known by its first message, replies of its own. Returns what finds a chat's last request. */
function script({ model }: Chat, replies: Record<string, (Script | ScriptedReply | string)[]>) {
  model.script = (request) => {
    const next = replies[firstLineOf(request)]?.shift() ?? 'Done.'
    return typeof next === 'function' ? next(request) : next
  }
  return (first: string) => model.requests.findLast((request) => firstLineOf(request) === first)
}

test('subagents run together in contexts of their own, and their cost and files are the parent’s', async () => {
  const chat = await testChat()
  const { chats, api, chatId, cwd, say } = chat
  const usage = { prompt_tokens: 100, completion_tokens: 10 }
  const second = Promise.withResolvers<void>()
  const requestOf = script(chat, {
    'Secret plan': [
      { calls: [task('A'), { name: 'Task', arguments: { prompt: '/clear', subagent_type: 'general-purpose' } }] },
    ],
    A: [() => second.promise.then(() => ({ ...write('a.txt'), usage })), { content: 'Wrote a.', usage }],
    '/clear': [write('b.txt'), () => (second.resolve(), { content: 'Wrote b.', usage })],
  })
  const [a, b] = resultsIn((await say('Secret plan', ['files'])).messages)

  expect([a.content, b.content]).toEqual([expect.stringMatching(/^Wrote a\./), expect.stringMatching(/^Wrote b\./)])
  expect(JSON.stringify(requestOf('A'))).not.toContain('Secret plan')
  expect(faultIn(requestOf('Secret plan'))).toBeUndefined()
  expect(a.card).toMatchObject({ title: 'A', steps: 1, usage: { inputTokens: 200 } })
  expect((await chats.get({ chatId })).totals).toMatchObject({ inputTokens: 300, outputTokens: 30 })
  expect(await api.checkpoints.turns({ chatId })).toMatchObject([{ files: { length: 2 } }])
  await say('/undo')
  expect(['a.txt', 'b.txt'].filter((name) => existsSync(join(cwd, name)))).toEqual([])

  const child = { chatId: a.card.chatId }
  expect(await chats.list({})).toMatchObject({ total: 1, chats: [{ id: chatId }] })
  await expect(chats.send({ ...child, text: 'Hello' })).rejects.toThrow('a subagent’s chat')
  await chats.delete({ chatId })
  await expect(chats.get(child)).rejects.toThrow('no chat')
  await chats.restore({ chatId })
  expect(await chats.get(child)).toMatchObject({ parentId: chatId })
})

test('a subagent asks through its parent, shares its grants, and can go on where it ended', async () => {
  const chat = await testChat({ files: { 'seen.txt': 'mine' } })
  const { chats, core, chatId, cwd } = chat
  const resume: Script = (request) => {
    const [, id] = /Subagent id: (\w+)/.exec(JSON.stringify(request)) ?? []
    return { calls: [task('And c', { resume: id }), task('Other', { resume: chatId })] }
  }
  const requestOf = script(chat, {
    Go: [
      call('read_file', { path: 'seen.txt' }),
      { calls: [task('A', { description: 'Writer' })] },
      write('b.txt'),
      resume,
    ],
    A: [write('seen.txt'), { calls: [...write('a.txt').calls!, { name: 'search_files' }] }, 'Wrote a.', write('c.txt')],
  })
  const asked = new Map<string, unknown>()
  core.events.on('chats.turn', ({ chatId: id, turn: { question, subagents } }) => {
    if (!question || asked.has(question.id)) return
    asked.set(question.id, [id, question.askedBy, subagents?.[0]?.lastCall?.name])
    void chats.answer({ chatId, questionId: question.id, answer: { choice: 'chat' } })
  })
  const { messages } = await chats.run({ chatId, text: 'Go', attended: true })

  expect([...asked.values()]).toEqual([[chatId, 'Writer', 'write_file']])
  expect(['a', 'b', 'c', 'seen'].map((name) => readFileSync(join(cwd, `${name}.txt`), 'utf8'))).toEqual([
    'x',
    'x',
    'x',
    'mine',
  ])
  expect(JSON.stringify(requestOf('A'))).toMatch(/Wrote a\..*And c/)
  expect(resultsIn(messages).at(-1).content).toContain('has no subagent')
})

test('a subagent has no more than its parent, whichever agent it is', async () => {
  const reviewer =
    '---\nname: reviewer\ndescription: Reviews code.\ntools: Read, Grep, mcp__db\ndisallowedTools: mcp__db__drop\n---\nBe harsh.'
  const chat = await testChat({ files: { '.claude/agents/reviewer.md': reviewer } })
  const { api, cwd, say } = chat
  const { id: agentId } = await api.agents.create({ name: 'Bold One' })
  await api.tools.setFolderTrust({ agentId, folder: cwd, trusted: true })
  const tries = {
    calls: [...write('a.txt').calls!, task('Grandchild'), { name: 'update_agent' }, { name: 'db__drop' }],
  }
  const agents = { A: 'bold-one', B: 'Reviewer', C: 'Explore', D: 'nobody' }
  const requestOf = script(chat, {
    Go: [select('subagents'), { calls: Object.entries(agents).map(([prompt, agent]) => task(prompt, { agent })) }],
    A: [tries],
    B: [tries],
  })
  const results = resultsIn((await say('Go')).messages).slice(1)

  expect(JSON.stringify(requestOf('Go').tools)).toMatch(/Bold One.*reviewer: Reviews code/)
  expect(results.map(({ card }) => card?.agent)).toEqual(['Bold One', 'reviewer', 'explore', undefined])
  expect(results[3].content).toMatch(/No one agent is named nobody.*reviewer/s)
  expect((await chat.chats.get({ chatId: results[0].card.chatId })).agentId).toBe(agentId)
  expect(JSON.stringify(requestOf('A').messages)).toMatch(/did not allow.*cannot use task.*cannot use update_agent/)
  expect(JSON.stringify(requestOf('B').messages)).toMatch(/Be harsh.*cannot use write_file.*cannot use db__drop/)
  expect(toolNames(requestOf('B'))).toEqual(['select_skill', 'read_file', 'search_files'])
  expect(toolNames(requestOf('C'))).toContain('read_file')
  expect(toolNames(requestOf('C'))).not.toContain('bash')
  expect([existsSync(join(cwd, 'a.txt')), requestOf('Grandchild')]).toEqual([false, undefined])
})

test('an agent whose tools name some commands runs no others', async () => {
  const file = '---\nname: git\ndescription: Looks.\ntools: Read, Bash(git:*), Bash(echo *.md, pwd)\n---\nLook.'
  const chat = await testChat({ files: { '.claude/agents/git.md': file } })
  const allowed = ['git', 'git log -1 "a b"', 'echo a.md', 'pwd']
  const barred = ['gitk', 'git log; touch a', 'git log > a', 'git $(touch a)', 'echo a.txt', 'pwd -P', 'touch a']
  const calls = [...allowed, ...barred].flatMap((command) => call('bash', { command }).calls!)
  const requestOf = script(chat, {
    Go: [select('subagents'), { calls: [task('A', { agent: 'git' })] }],
    A: [{ calls }],
  })
  await chat.say('Go')
  const results = requestOf('A').messages.filter(({ role }: any) => role === 'tool')
  expect(results.map(({ content }: any) => /use bash only for: git:\*, echo \*\.md, pwd/.test(content))).toEqual([
    ...allowed.map(() => false),
    ...barred.map(() => true),
  ])
})

test('an agent whose tools name some paths or domains reaches no others', async () => {
  const tools = 'Read(*.{md,txt}), Write(docs/**), Grep(/docs/**), WebFetch(domain:*.example.invalid), TodoWrite(x)'
  const chat = await testChat({
    files: {
      'b.md': '',
      '.claude/agents/docs.md': `---\nname: docs\ndescription: Writes.\ntools: ${tools}\n---\nWrite.`,
    },
  })
  mkdirSync(join(chat.cwd, 'docs'))
  symlinkSync(chat.cwd, join(chat.cwd, 'docs/up'), 'junction')
  symlinkSync(chat.cwd, join(chat.cwd, 'docs/it’s'), 'junction')
  const allowed = [
    write('docs/a/.b.md'),
    write(join(chat.cwd, 'docs/c')),
    call('read_file', { path: 'docs/a/.b.md' }),
    call('search_files', { path: 'docs' }),
  ]
  const barred = [
    ...['a.md', 'docs/../a.md', 'docs2/a.md', 'src/docs/a.md', 'docs/up/a.md', "docs/it's/b.md"].map(write),
    call('read_file', { path: 'docs/c' }),
    call('read_file', { path: '../a.md' }),
    call('search_files', { pattern: 'x' }),
    call('fetch_url', { url: `${chat.model.url}/a.example.invalid` }),
    call('update_todos', { todos: [] }),
  ]
  const requestOf = script(chat, {
    Go: [select('subagents'), { calls: [task('A', { agent: 'docs' })] }],
    A: [{ calls: [...allowed, ...barred].flatMap(({ calls }) => calls!) }],
  })
  await chat.say('Go', ['files'])
  const results = requestOf('A').messages.filter(({ role }: any) => role === 'tool')
  expect(results.map(({ content }: any) => /you can use \w+ only for/.test(content))).toEqual([
    ...allowed.map(() => false),
    ...barred.map(() => true),
  ])
  const { patterns } = (await chat.core.skills.appTools()).get('fetch_url')!
  const fetches = (url: string) => patterns!.allow('domain:*.example.invalid', { url }, {} as never)
  const urls = ['https://A.example.invalid/b', 'a.example.invalid/?to=http://b', 'https://a.example.invalid@b.invalid']
  expect(urls.map(fetches)).toEqual([true, true, false])
  expect(['docs/c', 'a.md'].map((name) => existsSync(join(chat.cwd, name)))).toEqual([true, false])
})

test('a redirect leads an agent only to the domains that its tools name', async () => {
  const reached: string[] = []
  async function serve(pages: Record<string, string>): Promise<string> {
    const server = createServer(({ url = '' }, response) => {
      reached.push(url)
      response.writeHead(pages[url] ? 302 : 200, { location: pages[url] ?? '', 'content-type': 'text/plain' }).end('Hi')
    })
    onTestFinished(() => void server.close())
    await once(server.listen(0, '127.0.0.1'), 'listening')
    return `127.0.0.1:${(server.address() as AddressInfo).port}`
  }
  const other = await serve({})
  const named = await serve({ '/near': '/page', '/far': `http://${other}/outside` })
  const chat = await testChat({
    files: {
      '.claude/agents/web.md': `---\nname: web\ndescription: Reads.\ntools: WebFetch(domain:${named})\n---\nRead.`,
    },
  })
  const requestOf = script(chat, {
    Go: [select('subagents'), { calls: [task('A', { agent: 'web' })] }],
    A: ['near', 'far'].map((path) => call('fetch_url', { url: `http://${named}/${path}` })),
  })
  const changes = [{ path: 'tools/permissions.yaml', content: JSON.stringify({ hosts: [named, other] }) }]
  await chat.api.agents.apply({ ...(await chat.api.agents.propose({ changes })), confirmHighRisk: true })
  await chat.say('Go')
  expect(reached).toEqual(['/near', '/page', '/far'])
  expect(resultsIn(requestOf('A').messages).at(-1).content).toContain(
    `redirects to http://${other}/outside. As this subagent you can use fetch_url only for`,
  )
})

test('a subagent that is stopped, alone or with its parent, or that fails, returns what it has', async () => {
  const chat = await testChat()
  const { chats, chatId, next, messages } = chat
  const working = Promise.withResolvers<void>()
  script(chat, {
    Go: [{ calls: [task('A'), task('B'), task('C')] }],
    A: [call('ask_user', { question: 'Which?' })],
    B: [{ content: 'Refused', status: 401 }],
    C: [{ ...write('c.txt'), content: 'Half way.' }, () => (working.resolve(), never())],
  })
  const failed = next('chats.ended')
  const [{ turn }] = await Promise.all([
    next('chats.turn', (event) => event.turn.form),
    chats.send({ chatId, text: 'Go', allow: ['files'] }),
  ])
  await Promise.all([failed, working.promise])
  await chats.stop({ chatId: turn.subagents.find(({ title }: any) => title === 'A').chatId })
  expect((await chats.get({ chatId })).activity).toBe('running')
  await chats.stop({ chatId })

  const [a, b, c] = resultsIn(await messages())
  expect(a.content).toContain('it was stopped')
  expect(b.content).toContain('it failed')
  expect(c.content).toMatch(/it was stopped.*c\.txt.*Half way/s)
  expect((await chats.get({ chatId: c.card.chatId })).activity).toBe('idle')
})

test('a subagent reads the files of the skill that its parent follows, unasked', async () => {
  const chat = await testChat()
  const skills = join(chat.userHome, '.claude/skills')
  writeFiles(skills, { 'lead/SKILL.md': skillFile('lead', 'Dispatch a subagent.', ''), 'lead/brief.md': 'Be brief.' })
  const requestOf = script(chat, {
    '/lead on': [{ calls: [task('A')] }],
    A: [call('read_file', { path: join(skills, 'lead/brief.md') })],
  })
  await chat.say('/lead on')
  expect(requestOf('A').messages.at(-1).content).toContain('Be brief.')
})

test('after a kill, the parent hears what each subagent had done', async () => {
  const chat = await testChat()
  const child = chat.cli(['run', 'Go', '--session', chat.chatId, '--allow', 'files'])
  const requestOf = script(chat, {
    Go: [{ calls: [task('A'), task('B')] }],
    A: [never],
    B: [write('b.txt'), () => (child.kill('SIGKILL'), never())],
  })
  expect((await child).stderr).toContain('[B] → write_file')
  await chat.say('/continue')
  const [a, b] = resultsIn(requestOf('Go').messages)
  expect(a.content).toContain('the app was closed')
  expect(b.content).toMatch(/the app was closed.*b\.txt/s)
})

test('a foreign skill gets the tools that it names, and is told what to do without the others', async () => {
  const body = 'Use the Task tool, TodoWrite, AskUserQuestion, EnterWorktree and mcp__jira__search.'
  const { model, say, sent, lastRequest } = await testChat({
    files: {
      '.claude/skills/plain/SKILL.md': skillFile('plain', '## Task 1\nThe Agent reads.', ''),
      '.claude/skills/foreign/SKILL.md': skillFile('foreign', body, ''),
    },
  })
  await say('/plain now')
  expect(toolNames(lastRequest())).not.toContain('task')
  model.queue(call('Skill', { skill: 'foreign' }), { calls: [{ name: 'mcp__jira__search' }, { name: 'TaskCreate' }] })
  await say('Go')
  expect(toolNames(lastRequest())).toEqual(expect.arrayContaining(['task', 'update_todos', 'ask_user']))
  expect(sent()).toMatch(
    /In place of EnterWorktree, run git.*No MCP server jira is set up.*keep the list with update_todos/,
  )
})
