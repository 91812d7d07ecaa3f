import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { toolBench } from '../../../testing/tool-bench.ts'
import { writeFiles } from '../../../testing/world.ts'

test('reading the working folder and active skills is free, as is writing the scratch folder', async () => {
  const { run, cwd, agentDir, scratchDir, questions } = await toolBench()
  const folder = join(agentDir, 'skills/notes')
  writeFiles(cwd, { a: 'mine' })
  writeFiles(folder, { b: 'skill' })
  const activeSkills = [{ name: 'notes', folder }]
  expect((await run('read_file', { path: 'a' })).text).toBe('mine')
  expect((await run('read_file', { path: join(folder, 'b') }, { activeSkills })).text).toBe('skill')
  expect((await run('write_file', { path: join(scratchDir, 'c'), content: 'c' })).isError).toBeUndefined()
  expect(questions).toEqual([])
})

test('a path is judged by where its links lead, even when nothing is there yet', async () => {
  const { run, api, cwd, root, questions } = await toolBench()
  await api.tools.setFolderTrust({ agentId: 'default', folder: cwd, trusted: true })
  writeFiles(root, { 'other/a': 'private' })
  symlinkSync(join(root, 'other'), join(cwd, 'link'))
  symlinkSync(join(root, 'other/new'), join(cwd, 'dangling'))
  expect((await run('read_file', { path: 'link/a' })).text).toContain('did not allow')
  expect((await run('edit_file', { path: 'link/a', old_text: 'guess', new_text: '' })).text).toContain('did not allow')
  await run('write_file', { path: 'dangling', content: 'x' })
  await run('write_file', { path: '../project-2/a', content: 'x' })
  const outside = ['other/a', 'other/a', 'other/new', 'project-2/a'].map((path) => join(root, path))
  expect(questions.map(({ subject }) => subject)).toEqual(outside)
  expect(existsSync(join(root, 'other/new'))).toBe(false)
})

test("no answer opens Prentice's home to the file tools", async () => {
  const { run, context, home, userHome, agentDir, questions } = await toolBench()
  Object.assign(context, { allowed: ['files'], cwd: userHome })
  symlinkSync(agentDir, join(userHome, 'link'))
  for (const path of ['.prentice/agents/default/persona.md', 'link/memory/a.md', '~/.PRENTICE/settings.json']) {
    expect((await run('write_file', { path, content: 'x' })).text).toContain('update-agent')
  }
  expect((await run('read_file', { path: join(home, 'prentice.db') })).text).toContain('cannot read')
  expect(questions).toEqual([])
})

test('one "Trust this folder" covers edits and sandboxed commands, and undoing its commit takes it back', async () => {
  const { run, api, answer, questions, cwd, world } = await toolBench()
  answer('trust-folder')
  await run('write_file', { path: 'a', content: 'one' })
  await run('edit_file', { path: 'a', old_text: 'one', new_text: 'two' }, { chatId: 'later' })
  expect((await run('bash', { command: 'cat a && echo $(echo !)' })).text).toBe('two!')
  expect(questions).toMatchObject([
    { choices: ['once', 'chat', 'always', 'trust-folder', 'no'], patch: expect.stringContaining('+one') },
  ])
  expect(await api.tools.isFolderTrusted({ agentId: 'default', folder: cwd })).toBe(true)

  const { id, hash } = await api.agents.undo({ agentId: 'default', commit: await world.git(['rev-parse', 'HEAD']) })
  await api.agents.apply({ id, hash, confirmHighRisk: true })
  expect((await run('bash', { command: 'cat a' })).text).toContain('did not allow')
})

test('skills elsewhere, credentials and files that run unasked are asked about every time', async () => {
  const { run, api, context, cwd, userHome, root, questions } = await toolBench()
  await api.tools.setFolderTrust({ agentId: 'default', folder: cwd, trusted: true })
  context.allowed = ['files']
  writeFiles(root, { 'shelf/pdf/SKILL.md': '' })
  writeFiles(userHome, { '.ssh/id': 'key' })
  const paths = ['.git/hooks/pre-commit', '~/.bashrc', '~/.agents/skills/new/run.py', join(root, 'shelf/pdf/bin/a.py')]
  for (const path of paths) await run('write_file', { path, content: 'x' })
  await run('read_file', { path: '~/.ssh/id' })
  await run('write_file', { path: '.agents/skills/local/SKILL.md', content: 'x' })
  expect(questions.map(({ choices }) => choices)).toEqual(Array(5).fill(['once', 'no']))
})

test('"For this chat" settles the questions waiting behind it, in that chat alone', async () => {
  const { run, answer, questions, root, core } = await toolBench()
  writeFiles(root, { 'docs/a': 'a', 'docs/b': 'b' })
  const read = async (name: string, chatId = 'chat') =>
    (await run('read_file', { path: `../docs/${name}` }, { chatId })).text
  answer('chat')
  expect(await Promise.all([read('a'), read('b')])).toEqual(['a', 'b'])
  expect(questions).toHaveLength(1)
  expect(await read('a', 'other')).toContain('did not allow')
  core.tools.forgetChat('chat')
  expect(await read('a')).toContain('did not allow')
})

test('"Always" commits a rule that covers the plain command and no compound one', async () => {
  const { run, answer, questions, world, api, cwd } = await toolBench()
  answer('always')
  for (const command of ['git status', 'git status --short']) await run('bash', { command })
  expect(await world.git(['show', 'HEAD:tools/permissions.yaml'])).toContain('- git status ...')
  expect(questions).toHaveLength(1)
  await run('bash', { command: 'git status; touch a' })
  expect(existsSync(join(cwd, 'a'))).toBe(false)

  await api.tools.removeRule({ agentId: 'default', rule: { kind: 'commands', value: 'git status ...' } })
  expect(await api.tools.rules({ agentId: 'default' })).toEqual([])
})

test('leaving the sandbox takes its own answer, which holds for that command in that folder', async () => {
  const { run, context, answer, questions, root } = await toolBench()
  context.allowed = ['shell']
  const command = `echo "[$OPENAI_API_KEY]" >> ${root}/out`
  expect((await run('bash', { command, unsandboxed: true })).text).toContain('did not allow')
  answer('always')
  await run('bash', { command, unsandboxed: true })
  await run('bash', { command })
  mkdirSync(join(root, 'other'))
  await run('bash', { command }, { cwd: join(root, 'other') })
  expect(readFileSync(join(root, 'out'), 'utf8')).toBe('[]\n[]\n')
  expect(questions).toHaveLength(2)
})

test('where the sandbox cannot start, the status says why and no blanket answer covers a command', async () => {
  // The sandbox's proxy cannot start without a temporary folder.
  const { run, api, answer, questions, cwd, root, world } = await toolBench()
  world.env.TMPDIR = join(root, 'missing')
  expect(await api.tools.sandboxStatus({})).toMatchObject({ available: false, remedy: { text: expect.any(String) } })
  await api.tools.setFolderTrust({ agentId: 'default', folder: cwd, trusted: true })
  answer('chat')
  for (const command of ['echo one', 'echo one', 'echo two']) await run('bash', { command })
  expect(questions.map(({ subject }) => subject)).toEqual(['echo one', 'echo two'])
  expect(questions[0]?.choices).not.toContain('trust-folder')
  expect((await run('bash', { command: 'echo three' }, { allowed: ['shell'] })).text).toBe('three')
})

test('"For this chat" stays in the folder where it was given, and can be seen and withdrawn', async () => {
  const { run, answer, api, root, cwd, scratchDir } = await toolBench()
  writeFiles(root, { 'docs/a': 'text', 'other/b': '' })
  const readFrom = async (folder: string) =>
    (await run('read_file', { path: join(root, 'docs/a') }, { cwd: folder })).text === 'text'
  answer('chat')
  await readFrom(cwd)
  expect([await readFrom(join(root, 'other')), await readFrom(scratchDir), await readFrom(cwd)]).toEqual([
    false,
    false,
    true,
  ])

  const rule = { kind: 'read', value: join(root, 'docs'), folder: cwd } as const
  expect(await api.tools.chatGrants({ chatId: 'chat' })).toEqual([rule])
  await api.tools.withdrawGrant({ chatId: 'chat', rule })
  expect(await readFrom(cwd)).toBe(false)
})
