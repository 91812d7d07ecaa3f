import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { encode } from 'gpt-tokenizer'
import { expect, test } from 'vitest'
import { skillFile, testChat } from '../../../testing/chat-bench.ts'
import { call, select, toolNames } from '../../../testing/model-server.ts'
import { writeFiles } from '../../../testing/world.ts'

const skill = (name: string, body: string, frontmatter?: string) => ({
  [`skills/${name}/SKILL.md`]: skillFile(name, body, frontmatter),
})
const commit = (core: any, path: string, text: string) =>
  core.agents.commitSwitch('default', { intent: 'Teach', path, rewrite: () => text })

test('the first request offers only select_skill, in under 1,000 tokens', async () => {
  const { say, sent, lastRequest } = await testChat()
  await say('Hello')
  expect(toolNames(lastRequest())).toEqual(['select_skill'])
  expect(encode(sent()).length).toBeLessThan(1000)
})

test('selecting adds tools from the next request on, sends the text once, and never moves earlier messages', async () => {
  const { say, model, sent } = await testChat({ files: skill('haiku', 'Count syllables.') })
  model.queue(select('haiku'), select('HAIKU'), select('shell'))
  await say('A poem')
  await say('Another')
  expect(model.requests.slice(0, 2).map(toolNames)).toEqual([['select_skill'], expect.arrayContaining(['read_file'])])
  expect(sent().match(/Count syllables/g)).toHaveLength(1)
  expect(model.requests.map((request) => request.messages[0].content.includes('Local API')).at(-1)).toBe(true)
  expect(model.requests[0].messages[0].content).not.toContain('Local API')
  const [before, after] = model.requests.slice(-2)
  expect({ ...after, messages: after.messages.slice(0, before.messages.length) }).toEqual(before)
})

test.each([
  [select('calculater'), /no skill named.*select_skill/s],
  [call('teleport'), /no tool named teleport.*select_skill/],
  [call('select_skill', '{"skill_na'), /not valid JSON/],
  [call('select_skill', '[]'), /must be a JSON object/],
  [call('select_skill', ''), /skill_name must name a skill/],
])('a bad call is told what to do instead: %j', async (reply, advice) => {
  const { say, model, lastRequest } = await testChat()
  model.queue(reply)
  expect((await say('Go')).ending.reason).toBe('done')
  expect(lastRequest().messages.at(-1).content).toMatch(advice)
})

test('a skill written by a tool is in the next request; an active one follows its file, and goes with it', async () => {
  const { say, model, sent, cwd } = await testChat()
  const path = 'skills/fresh/SKILL.md'
  model.queue(
    select('files'),
    call('write_file', { path, content: skillFile('fresh', 'First text.') }),
    select('fresh'),
  )
  await say('Make one', ['files'])
  expect(model.requests[2].tools[0].function.parameters.properties.skill_name.enum).toContain('fresh')
  writeFiles(cwd, { [path]: skillFile('fresh', 'Second, longer text.') })
  await say('Again')
  expect(sent()).toContain('Second, longer text.')
  rmSync(join(cwd, 'skills'), { recursive: true })
  await say('And again')
  expect(sent()).not.toContain('Second, longer text.')
  expect(sent()).toContain('The skill fresh was unloaded')
})

test('/use, /<skill>, /drop and /clear change the skills, and their output is never sent', async () => {
  const { say, model, sent, lastRequest, chats } = await testChat({ files: skill('greet', 'Greet $ARGUMENTS.') })
  expect((await say('/skills')).text).toContain('The greet skill.')
  expect((await say('/token')).text).toMatch(/system prompt/)
  await say('/use shell')
  expect(model.requests).toEqual([])
  await say('/greet 小明')
  expect(sent()).toContain('Greet 小明.')
  expect(sent()).not.toContain('cache hits')
  await say('/drop greet')
  await say('Hello')
  expect(sent()).not.toContain('Greet 小明.')
  expect(toolNames(lastRequest())).toEqual(['select_skill', 'bash', 'job_output', 'stop_job'])

  await say('/clear')
  await say('Anew')
  expect(toolNames(lastRequest())).toEqual(['select_skill'])
  expect(lastRequest().messages.slice(1)).toEqual([{ role: 'user', content: 'Anew' }])
  expect(await chats.search({ query: 'hello' })).toHaveLength(1)
})

test('preloaded skills, and files and shell in a trusted folder, are active until dropped', async () => {
  const { say, api, cwd, lastRequest } = await testChat()
  await api.skills.setSwitch({ skill: 'web', switch: 'preloaded', on: true })
  await api.tools.setFolderTrust({ agentId: 'default', folder: cwd, trusted: true })
  await say('Hello')
  expect(toolNames(lastRequest())).toEqual(expect.arrayContaining(['fetch_url', 'read_file', 'bash']))
  await say('/drop shell')
  await say('Hello')
  expect(toolNames(lastRequest())).not.toContain('bash')
})

test('skills past 40% of the window go, least recently used first; one too large alone can be read on', async () => {
  const body = (name: string, words: number) => skill(name, `${'word '.repeat(words)}END-OF-${name}`)
  const files = { ...body('a', 1500), ...body('b', 1500), ...body('c', 1500), ...body('huge', 8000) }
  const { say, model, sent, chats, chatId, lastRequest } = await testChat({ window: 14_000, files })
  model.queue(select('a'), select('b'), select('a'), select('c'))
  await say('Go')
  expect((await chats.context({ chatId })).skills).toEqual(['a', 'c'])
  expect(sent()).not.toContain('END-OF-b')
  expect(sent()).toContain('The skill b was unloaded to make room')

  model.queue(select('huge'), call('recall', { source: 'skill:huge', offset: 39_000 }))
  await say('More')
  expect(JSON.stringify(model.requests.at(-2))).toMatch(/To read on.*skill:huge/)
  expect(lastRequest().messages.at(-1).content).toContain('END-OF-huge')
  const { parts } = await chats.context({ chatId })
  expect(parts.skills).toBeLessThan(5600)
})

test('the hint rides with its message and stays as it was', async () => {
  const many = Array.from({ length: 300 }, (_, n) => skill(`filler-number-${n}`, 'Nothing.'))
  const { say, model, api, messages } = await testChat({ files: Object.assign({}, ...many, skill('origami', 'Fold.')) })
  await api.skills.list({})
  await say('Teach me origami')
  await say('Thanks')
  expect(model.requests[0].messages[1].content).toMatch(/^Teach me origami\n\n.*origami/s)
  expect(model.requests[1].messages.slice(0, 2)).toEqual(model.requests[0].messages)
  expect(JSON.stringify((await messages())[0])).not.toContain('The origami skill')
})

test('an applied proposal is heard, and its persona used, in the very next request', async () => {
  const { say, model, api, lastRequest } = await testChat()
  const changes = [{ path: 'persona.md', old_text: 'friendly', new_text: 'very formal' }]
  model.queue(select('update-agent'), call('update_agent', { intent: 'Be formal', impact: 'Tone', changes }))
  await say('Be more formal')
  const [{ id, hash }] = (await api.agents.pending({})) as any
  expect(lastRequest().messages[0].content).not.toContain('very formal')
  await api.agents.apply({ id, hash })
  await say('Hello')
  expect(lastRequest().messages[0].content).toContain('very formal')
  expect(lastRequest().messages.at(-2).content).toMatch(/From the app.*applied/is)
})

test('memory past its budget is reached by recall, in Chinese too', async () => {
  const { say, model, core, sent, lastRequest } = await testChat({ window: 8000 })
  await commit(
    core,
    'memory/long.md',
    `- 主人每天喝咖啡。\n- The boats are moored in Oslo.\n${'- Some other fact.\n'.repeat(500)}`,
  )
  await commit(core, 'memory/short.md', '- The cat is Miso.')
  model.queue(call('recall', { query: '喜欢咖啡吗 boat' }))
  await say('Well?')
  expect(model.requests[0].messages[0].content).toContain('Miso')
  expect(JSON.stringify(model.requests[0])).not.toContain('Oslo')
  expect(toolNames(lastRequest())).toContain('recall')
  expect(sent()).toContain('主人每天喝咖啡')
  expect(sent()).toContain('moored in Oslo')
})

test.each([
  { 'AGENTS.md': 'Use tabs.\n用中文。' },
  { 'claude.md': '\uFEFF\r\nUse tabs.\r\n用中文。\r\n' },
  { 'AGENTS.md': 'Use tabs.\n用中文。', 'CLAUDE.md': '@AGENTS.md\n' },
  { 'AGENTS.md': 'Use tabs.\n用中文。', 'CLAUDE.md': 'Use tabs.\r\n用中文。' },
])('the instructions of the working folder are followed, once: %j', async (files) => {
  const { say, lastRequest } = await testChat({ files: files as Record<string, string> })
  await say('Hello')
  expect(
    lastRequest()
      .messages[0].content.split(/# Instructions.*\n\n/)
      .slice(1),
  ).toEqual(['Use tabs.\n用中文。'])
})

test('instructions that link out of the folder, or are not text, are left out with a warning', async () => {
  const { say, sent, cwd, userHome } = await testChat({ files: { 'CLAUDE.md': Buffer.from([1, 0, 2]) } })
  writeFiles(userHome, { diary: 'Private words' })
  symlinkSync(join(userHome, 'diary'), join(cwd, 'AGENTS.md'))
  const { messages } = await say('Hello')
  expect(sent()).not.toContain('Private words')
  expect(messages.filter((m) => !m.keepContext).map((m) => m.content)).toEqual([
    expect.stringContaining('outside the project'),
    expect.stringContaining('not text'),
  ])
})

test('after a turn, the meter shows what the context dialog and /token show', async () => {
  const { say, model, chats, chatId } = await testChat({ window: 16_000 })
  model.queue({ content: 'A long reply. '.repeat(300), usage: { prompt_tokens: 1500, completion_tokens: 900 } })
  await say('Hi')
  const measured = await chats.context({ chatId })
  expect((await chats.get({ chatId })).context).toEqual(measured)
  expect((await say('/token')).text).toContain(`(${Math.ceil(measured.used / 160)}%)`)
})
