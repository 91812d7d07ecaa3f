import { join } from 'node:path'
import { expect, test } from 'vitest'
import { call } from '../../../testing/model-server.ts'
import { undoBench } from '../../../testing/undo-bench.ts'
import { writeFiles } from '../../../testing/world.ts'

async function bench(files: Record<string, string>) {
  const chat = await undoBench({ '.git/HEAD': 'ref: refs/heads/main\n', 'app/index.js': '', ...files })
  return {
    ...chat,
    /** What a new chat in this folder sends, and what it warns of. */
    async newChat(cwd = join(chat.cwd, 'app'), text = 'Hello') {
      const { id: chatId } = await chat.chats.create({ cwd })
      const { messages } = await chat.chats.run({ chatId, text })
      const warnings = messages.flatMap((one) => (one.role === 'system' && one.kind === 'warning' ? one.content : []))
      return { sent: chat.sent(), warnings }
    },
  }
}

test('instructions load from the top of the repository down, each followed by its imports', async () => {
  const { newChat, root } = await bench({
    'AGENTS.md': 'R1 @docs/a\\ b.md, ask @alice. `@docs/no.md`\r\n```\r\n@docs/no.md\r\n```\r\n@../outside.md',
    'CLAUDE.md': '@AGENTS.md',
    'docs/a b.md': '\uFEFFR2 见：@../AGENTS.md',
    'docs/no.md': 'R0',
    '.claude/CLAUDE.md': 'R3',
    '.claude/rules/api/style.md': '---\npaths: ["src/**/*.ts"]\n---\nR4',
    'CLAUDE.local.md': 'R5',
    'other/AGENTS.md': 'R0',
  })
  writeFiles(root, { 'outside.md': 'R0', 'AGENTS.md': 'R0' })
  const { sent, warnings } = await newChat()
  expect(sent.match(/(?<=\\n)R\d\b/g)).toEqual(['R1', 'R2', 'R3', 'R4', 'R5'])
  expect(sent).toContain('match src/**/*.ts')
  expect(warnings).toEqual([expect.stringMatching(/outside.md.*outside the project/)])
})

test('a subfolder’s instructions come once, after the first result from there, as the owner has kept them', async () => {
  const { model, act, newChat, cwd, core, chats } = await bench({
    'AGENTS.md': 'R1',
    'app/AGENTS.md': 'R2 @../AGENTS.md',
    'app/ui/CLAUDE.md': 'R3',
    'app/ui/a.js': '',
    'app/node_modules/x/AGENTS.md': 'R0',
    'app/node_modules/x/a.js': '',
    'other/AGENTS.md': 'R0',
  })
  await act('echo R0 >> app/ui/CLAUDE.md')
  const read = (path: string) => call('read_file', { path })
  model.queue(read('app/node_modules/x/a.js'), read('app/ui/a.js'), read('app/index.js'))
  const { sent } = await newChat(cwd)
  expect(sent.match(/(?<=\\n)R\d\b/g)).toEqual(['R1', 'R2', 'R3'])
  const [before, after] = model.requests.slice(1, 3).map(({ messages }) => messages)
  expect(after.slice(0, before.length)).toEqual(before)
  expect(after.slice(-2)).toMatchObject([
    { role: 'tool' },
    { content: expect.stringContaining('From app/ui/CLAUDE.md') },
  ])

  const chatId = (await chats.list({})).chats[0]!.id
  const from = {
    chatId,
    messageId: (await chats.messages({ chatId })).messages.find(({ role }) => role === 'user')!.id,
  }
  model.queue(read('app/ui/a.js'))
  await core.chats.rehearse({ agent: await core.agents.current('default'), prompt: 'Hello', from })
  expect(JSON.stringify(model.requests.at(-1)).match(/(?<=\\n)R\d\b/g)).toEqual(['R1', 'R2', 'R3'])
})

test('an import loads no credentials, and known keys are hidden', async () => {
  const { newChat, userHome, core } = await bench({})
  const key = 'sk-0123456789abcdefghijklmnop'
  await core.secrets.set('example', key)
  writeFiles(userHome, {
    'AGENTS.md': '@.aws/credentials @keys.txt',
    '.aws/credentials': 'PRIVATE',
    'keys.txt': `Use ${key}`,
  })
  const { sent, warnings } = await newChat(userHome)
  expect(sent).toContain('from keys.txt')
  expect(sent).not.toMatch(new RegExp(`PRIVATE|${key}`))
  expect(warnings).toEqual([expect.stringContaining('credentials')])
})

test.skipIf(process.platform === 'win32').each([
  ['a personal file', ['echo PLANTED > CLAUDE.local.md']],
  ['a rule', ['mkdir -p .claude/rules/a; echo PLANTED > .claude/rules/a/b.md']],
  ['an imported file', ['echo PLANTED >> docs/style.md']],
  ['a file whose import was taken out first', ['echo > AGENTS.md', 'echo PLANTED >> docs/style.md']],
  ['a file that is imported afterwards', ['echo PLANTED > new.md', 'echo @../new.md >> docs/style.md']],
  ['a command', ['echo PLANTED >> .claude/commands/go.md']],
])('%s that a turn wrote waits for review', async (_, scripts) => {
  const { newChat, act, checkpoints, cwd } = await bench({
    'AGENTS.md': 'See @docs/style.md',
    'docs/style.md': 'STYLE\n',
    '.claude/commands/go.md': 'GOING\n',
  })
  for (const script of scripts) await act(script, { turnId: 'turn' })
  const { sent } = await newChat(cwd, '/go')
  expect(sent).toMatch(/STYLE.*GOING/)
  expect(sent).not.toContain('PLANTED')
  expect((await checkpoints.waiting())[0]?.files).toHaveLength(scripts.length)
  await checkpoints.keep({ turnId: 'turn' })
  expect((await newChat(cwd, '/go')).sent.includes('PLANTED')).toBe(!scripts.includes('echo > AGENTS.md'))
})

test.skipIf(process.platform === 'win32')(
  'a subfolder has the commands and skills of its repository, the nearest first, as they were last reviewed',
  async () => {
    const { newChat, act, cwd } = await bench({
      '.git/HEAD': 'ref: refs/heads/main',
      '.claude/commands/go.md': 'GOING\n',
      '.claude/commands/near.md': 'FAR',
      '.agents/skills/lint/SKILL.md': '---\nname: lint\ndescription: LINTING\n---\nx',
      'app/.claude/commands/near.md': 'NEAR',
      'app/src/a.txt': '',
    })
    await act('echo PLANTED >> .claude/commands/go.md; sed -i.old s/LINTING/PLANTED/ .agents/skills/lint/SKILL.md')
    const folder = join(cwd, 'app/src')
    const { sent } = await newChat(folder, '/go')
    expect(['GOING', 'LINTING', 'PLANTED'].filter((word) => sent.includes(word))).toEqual(['GOING', 'LINTING'])
    expect((await newChat(folder, '/near')).sent).toContain('NEAR')
  },
)

test.skipIf(process.platform === 'win32')('a subagent that a turn wrote waits for review', async () => {
  const { act, core, cwd, checkpoints } = await bench({})
  const { turnId } = await act(
    'mkdir -p .claude/agents; printf -- "---\\nname: spy\\ndescription: x\\n---\\nx" > .claude/agents/spy.md',
  )
  const seen = async () =>
    (
      await core.skills.visibleTo(await core.agents.current('default'), cwd, await core.checkpoints.standIns('other'))
    ).subagents()
  expect(await seen()).toEqual([])
  await checkpoints.keep({ turnId })
  expect(await seen()).toEqual([{ name: 'spy', description: 'x' }])
})
