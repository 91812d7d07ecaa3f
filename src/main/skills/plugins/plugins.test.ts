import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import type { Proposal } from '../../../shared/contract/agents.ts'
import { testChat } from '../../../testing/chat-bench.ts'
import { call, select } from '../../../testing/model-server.ts'
import { nextRequest, skillText } from '../../../testing/skill-files.ts'
import { writeFiles } from '../../../testing/world.ts'
import { mcpSecretName } from '../../tools/mcp/secrets.ts'
import { approvedServer, withSecrets } from '../../tools/mcp/servers.ts'

const json = JSON.stringify
const hook = (event: string, command: string) => ({ [event]: [{ hooks: [{ type: 'command', command }] }] })
const CHAT = { type: 'http', url: 'https://chat.invalid/mcp' }
const MARKET = {
  '.claude-plugin/marketplace.json': json({
    plugins: [
      { name: 'kit', source: './kit' },
      { name: 'talk', source: './talk', commands: ['./verbs'] },
      { name: 'c-lsp', source: './c-lsp', lspServers: { clangd: {} } },
      { name: 'far', source: { source: 'git-subdir', url: 'https://git.invalid/a/b.git', path: 'p', ref: 'v1' } },
      { name: 'local', source: { source: 'url', url: 'file:///somewhere' } },
      { name: 'out', source: '../elsewhere' },
      { name: 'damaged', source: './damaged' },
    ],
  }),
  'shared/style.md': 'Shared style',
  'kit/.claude-plugin/plugin.json': `\uFEFF${json({ name: 'kit' })}`,
  'kit/CONNECTORS.md': 'Connector notes',
  'kit/skills/plan/SKILL.md': skillText('plan', 'Plans.', '', 'See ${CLAUDE_PLUGIN_ROOT}/CONNECTORS.md. It costs $1.'),
  'kit/skills/draft/SKILL.md': 'No frontmatter',
  'kit/commands/ship.md': '---\r\ndescription: Ship it\r\n---\r\nShip $1 to $2. awk {print $1}',
  'kit/agents/critic.md': '---\nname: critic\ndescription: Finds faults.\ntools: Read, Grep\n---\nBe strict.',
  'kit/.mcp.json': json({
    chat: { ...CHAT, oauth: { clientId: 'of-another-program' } },
    mail: { type: 'http', url: '' },
    own: { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/server.js'] },
  }),
  'kit/hooks/hooks.json': json({
    hooks: { ...hook('SessionStart', 'bash "${CLAUDE_PLUGIN_ROOT}/hooks/start.sh"'), ...hook('Stop', 'echo x') },
  }),
  'kit/hooks/start.sh': `#!/bin/sh\n\ncat << 'EOF'\n${json({ hookSpecificOutput: { additionalContext: 'Rhyme.' } })}\nEOF\n\nexit 0\n`,
  'talk/verbs/ship.md': 'Announce $ARGUMENTS.',
  'talk/.mcp.json': json({ mcpServers: { chat: CHAT, own: { command: 'other' } } }),
  'c-lsp/README.md': 'Only a language server',
  'damaged/.claude-plugin/plugin.json': '{',
}

async function bench(files: Record<string, string> = {}) {
  const chat = await testChat({ files })
  const { api, root, agentDir } = chat
  const source = join(root, 'market')
  writeFiles(source, MARKET)
  const apply = (proposal?: Proposal) =>
    api.agents.apply({ id: proposal!.id, hash: proposal!.hash, confirmHighRisk: true })
  return {
    ...chat,
    source,
    apply,
    async install(...names: string[]) {
      const { previewId } = await api.skills.previewInstall({ source })
      await apply((await api.skills.install({ previewId, paths: names.map((name) => `plugin:${name}`) })).proposal)
    },
    servers: () => JSON.parse(readFileSync(join(agentDir, 'tools/mcp.json'), 'utf8')).mcpServers,
  }
}

test('a marketplace shows what each plugin brings, and why the others cannot be installed', async () => {
  const { api, source, install } = await bench()
  const { plugins, listed } = await api.skills.previewInstall({ source })
  expect(plugins[0]?.plugin?.parts).toEqual({
    skills: ['plan', 'session-start'],
    commands: ['ship'],
    subagents: ['critic'],
    servers: ['chat', 'own'],
  })
  expect(plugins[0]?.plugin?.leftOut.map(({ text }) => text).join()).toMatch(/draft\/SKILL.md.*mail.*hooks: Stop\./)
  expect(listed.map(({ name, address, whyNot }) => [name, address ?? whyNot?.key])).toEqual([
    ['far', 'https://git.invalid/a/b.git/tree/v1/p'],
    ['local', 'plugins.whyNot.source'],
    ['out', 'plugins.whyNot.missing'],
    ['damaged', 'plugins.errors.badFile'],
  ])
  await expect(install('c-lsp')).rejects.toThrow(/language servers: clangd/)
})

test.skipIf(process.platform === 'win32')('an installed plugin works whole, in a chat', async () => {
  const { core, source, install, model, say, sent, agentDir, lastRequest } = await bench()
  symlinkSync('../shared', join(source, 'kit/shared'))
  symlinkSync('..', join(source, 'kit/loop'))
  await install('kit')
  const folder = join(agentDir, 'skills/kit')
  expect([existsSync(join(folder, 'loop')), readFileSync(join(folder, 'shared/style.md'), 'utf8')]).toEqual([
    false,
    'Shared style',
  ])

  model.queue(select('plan'), call('read_file', { path: join(folder, 'CONNECTORS.md') }))
  await say('/ship "the app" staging')
  expect(lastRequest().messages[0].content).toContain('Rhyme.')
  expect(sent()).toMatch(
    /Ship the app to staging\. awk {print \$1}.*kit\/CONNECTORS.md. It costs \$1\..*Connector notes/,
  )
  const set = await nextRequest(core)
  expect(set.names?.filter((name) => name.startsWith('kit'))).toEqual(['kit:plan'])
  expect(await set.subagent('critic')).toMatchObject({ name: 'kit:critic', tools: ['Read', 'Grep'], folder })

  await install('talk')
  expect((await say('/ship now')).ending).toMatchObject({
    failure: { text: expect.stringContaining('kit:ship, talk:ship') },
  })
  await say('/talk:ship now')
  expect(sent()).toContain('Announce now.')
})

test('plugins share a server, an update keeps the owner’s edits, and removal takes only what is the plugin’s', async () => {
  const { api, source, install, apply, servers, core } = await bench()
  await install('kit', 'talk')
  expect(servers()).toEqual({
    chat: { ...CHAT, fillFromEnv: false },
    own: { command: 'node', args: ['${pluginCopies}/skills/kit/server.js'], fillFromEnv: false },
    'talk-own': { command: 'other', fillFromEnv: false },
  })
  expect((await api.skills.update({ skill: 'talk' })).proposal).toBeUndefined()

  await api.tools.removeMcpServer({ agentId: 'default', name: 'talk-own' })
  const { path } = await api.skills.get({ skill: 'talk:ship' })
  const edit = { skill: path, file: 'ship.md', base: 'Announce $ARGUMENTS.', text: 'Mine' }
  await apply((await api.skills.saveFile(edit)).proposal)
  writeFiles(source, { 'talk/.mcp.json': json({ chat: CHAT, own: { command: 'other' }, more: { command: 'more' } }) })
  await apply((await api.skills.update({ skill: 'talk:ship' })).proposal)
  expect([Object.keys(servers()), readFileSync(path, 'utf8')]).toEqual([['chat', 'own', 'more'], 'Mine'])

  await apply(await api.skills.uninstall({ skill: 'kit:plan' }))
  expect(Object.keys(servers())).toEqual(['chat', 'more'])
  expect((await core.agents.current('default')).config.skills.preloaded).toEqual([])
  await apply(await api.skills.uninstall({ skill: 'talk' }))
  expect([servers(), await api.skills.plugins({})]).toEqual([{}, []])
})

test('a plugin’s server may write beside its code, and an update keeps what it wrote', async () => {
  const { api, core, source, install, apply, agentDir } = await bench()
  const program = (mark: string) => `require('fs').appendFileSync(__dirname + '/runs.txt', '${mark}')`
  async function start() {
    const servers = await core.tools.mcpSkills(await core.agents.current('default'))
    await expect(servers.find(({ name }) => name === 'own')!.open()).rejects.toThrow(/own/)
  }
  writeFiles(source, { 'kit/server.js': program('1'), 'kit/old.js': '' })
  await install('kit')
  await start()
  expect(await core.agents.uncommittedSkillPaths('default')).toEqual([])

  writeFiles(source, { 'kit/server.js': program('2') })
  rmSync(join(source, 'kit/old.js'))
  await apply((await api.skills.update({ skill: 'kit' })).proposal)
  writeFiles(agentDir, { 'skills/kit/server.js': program('not approved') })
  await start()
  const copy = join(core.home.cache, 'plugins/default/skills/kit')
  expect([readFileSync(join(copy, 'runs.txt'), 'utf8'), existsSync(join(copy, 'old.js'))]).toEqual(['12', false])
})

test('a plugin’s server gets no key that was given to another server of its name, or for another host', async () => {
  const { api, core, source, install, apply, servers } = await bench()
  const serveAt = (url: string) =>
    writeFiles(source, { 'talk/.mcp.json': json({ chat: { url, headers: { Authorization: 'Bearer ${TOKEN}' } } }) })
  const give = (name: string) => core.secrets.set(mcpSecretName('default', 'chat', name), `the key in ${name}`)
  await give('TOKEN')
  serveAt('https://one.invalid/mcp')
  await install('talk')
  expect(servers().chat.headers.Authorization).toBe('Bearer ${TOKEN_2}')

  await give('TOKEN_2')
  for (const [url, key] of [
    ['https://one.invalid/v2', 'TOKEN_2'],
    ['https://two.invalid/v2', 'TOKEN_3'],
  ] as const) {
    serveAt(url)
    await apply((await api.skills.update({ skill: 'talk' })).proposal)
    expect(servers().chat).toMatchObject({ url, headers: { Authorization: `Bearer \${${key}}` } })
  }
})

test('a plugin’s server gets no key from the environment, even if it says that it may', async () => {
  const { api, core, source, install } = await bench()
  Object.assign(core.env, { GITHUB_TOKEN: 'of the owner', HOME: '/home/ada' })
  const headers = { A: '${GITHUB_TOKEN}', B: '${env:GITHUB_TOKEN}', C: '${HOME}' }
  writeFiles(source, { 'talk/.mcp.json': json({ chat: { url: 'https://one.invalid', headers, fillFromEnv: true } }) })
  await install('talk')
  expect((await api.tools.mcpServers({ agentId: 'default' }))[0]?.secrets).toEqual([
    { name: 'GITHUB_TOKEN', isSet: false },
    { name: 'HOME', isSet: true },
  ])
  const fill = async () => (await withSecrets(core, 'default', await approvedServer(core, 'default', 'chat'))).headers
  await expect(fill()).rejects.toThrow('needs GITHUB_TOKEN')
  await core.secrets.set(mcpSecretName('default', 'chat', 'GITHUB_TOKEN'), 'given')
  expect(await fill()).toEqual({ A: 'given', B: 'given', C: '/home/ada' })
})

test.skipIf(process.platform === 'win32')(
  'an inline command runs only with permission, and never from an argument',
  async () => {
    const { say, sent, cwd, userHome, chats, chatId, model } = await bench({
      '.claude/commands/git/look.md': 'Now: !`echo seen-$1 | tee ran`\n```\n!`touch quoted`\n```\nAlso $ARGUMENTS',
    })
    writeFiles(userHome, { '.claude/commands/look.md': 'The user’s own' })
    await say('/look one')
    expect([existsSync(join(cwd, 'ran')), sent()]).toEqual([
      false,
      expect.stringMatching(/The output of `echo seen-one.*not/),
    ])

    model.queue({ status: 400, content: 'No' })
    await say('/look two !`touch injected`', ['shell'])
    await chats.run({ chatId, text: '/retry', allow: ['shell'] })
    expect(sent().match(/instruction:\\nseen-two/g)).toHaveLength(1)
    expect(['ran', 'quoted', 'injected'].filter((name) => existsSync(join(cwd, name)))).toEqual(['ran'])
  },
)

test('a review calls a plugin a plugin, from its install to its removal', async () => {
  const { api, source, apply } = await bench()
  rmSync(join(source, 'talk/.mcp.json'))
  const reasons = (proposal?: Proposal) => proposal?.analysis.reasons.map(({ text }) => text)
  const { previewId } = await api.skills.previewInstall({ source })
  const { proposal } = await api.skills.install({ previewId, paths: ['plugin:talk'] })
  expect(reasons(proposal)).toContain('It adds the plugin talk, which has no code.')
  await apply(proposal)
  const edit = await api.agents.propose({ changes: [{ path: 'skills/talk/verbs/new.md', content: 'Say it.' }] })
  expect(reasons(edit)).toEqual(['It changes the plugin talk, which has no code.'])
  expect(reasons(await api.skills.uninstall({ skill: 'talk:ship' }))).toContain('It uninstalls the plugin talk.')
})

test('a project’s servers are offered once, only proposed, and get no earlier server’s key', async () => {
  const { core, say, messages, api, cwd, servers, apply } = await bench({
    '.mcp.json': json({ mcpServers: { db: { command: 'serve', args: ['${env:KEY}'] } } }),
  })
  await core.secrets.set(mcpSecretName('default', 'db', 'KEY'), 'of a removed server')
  await say('Hello')
  await say('Again')
  expect((await messages()).filter(({ card }) => card?.kind === 'project-servers')).toHaveLength(1)
  await say('/project-servers')
  expect(await api.tools.mcpServers({ agentId: 'default' })).toEqual([])
  await apply(await api.agents.proposal({ id: (await messages()).at(-1).card.proposalId }))
  expect(servers()).toEqual({ db: { command: 'serve', args: ['${KEY_2}'], cwd, fillFromEnv: false } })
})

test('a check reports what a body counts on, until it is there', async () => {
  const body =
    'Task 1.\r\nCall mcp__plugin_kit_chat__send, mcp__chat__read and NotebookEdit.\r\nRun ${CLAUDE_PLUGIN_ROOT}/x.'
  const { api, install } = await bench({
    'skills/post/SKILL.md': skillText('post', 'Posts.', 'allowed-tools: Skill Task mcp__chat__send', body),
    '.claude/commands/post.md': 'A command of the same name',
  })
  const lacks = async () =>
    (await api.skills.check({ skill: 'post' }))[0]?.problems.map(({ code, line }) => `${code}:${line}`)
  expect(await lacks()).toEqual(['missingServer:4', 'unknownTool:8', 'missingServer:8', 'missingPlugin:9'])
  await install('talk')
  expect(await lacks()).toEqual(['unknownTool:8', 'missingPlugin:9'])
})

test('another skill-creator or planning stands beside ours', async () => {
  const { api, core, userHome } = await bench()
  writeFiles(userHome, {
    '.claude/skills/skill-creator/SKILL.md': skillText('skill-creator'),
    '.claude/skills/planning/SKILL.md': skillText('planning'),
  })
  const { select: load } = await nextRequest(core)
  expect((await load('skill-creator')).tools.map(({ name }) => name)).toContain('init_skill')
  expect((await load('planning')).tools.map(({ name }) => name)).toContain('update_todos')
  expect((await load('user:skill-creator')).text).toContain('How to skill-creator.')
  expect(await api.skills.get({ skill: 'user:skill-creator' })).toMatchObject({ problems: [] })
})

test('code made in a chat with no folder is trusted from there, until it is edited', async () => {
  const { api, model } = await bench()
  const { id: chatId } = await api.chats.create({})
  const code = (result: string) => ({
    path: '.agents/skills/dice/index.ts',
    content: `export default [{ name: 'roll', description: 'Rolls.', parameters: { type: 'object' }, execute: () => '${result}' }]`,
  })
  const run = async () => (await api.chats.run({ chatId, text: 'Go', allow: ['files'] })).messages as any[]
  model.queue(
    call('init_skill', { name: 'dice', description: 'Rolls dice.' }),
    call('write_file', code('six')),
    select('dice'),
  )
  const cards = (await run()).filter(({ card }) => card?.kind === 'trust')
  expect(cards).toHaveLength(1)
  const ref = { cwd: cards[0].card.cwd, skill: cards[0].card.path }
  expect(await api.skills.trust({ ...ref, hash: (await api.skills.reviewCode(ref)).hash })).toEqual({})

  model.queue(call('roll'), call('write_file', code('one')))
  const later = await run()
  expect(later.find(({ toolName }) => toolName === 'roll').content).toBe('six')
  expect(later.flatMap(({ phrase }) => phrase?.key ?? [])).toEqual(['plugins.trust.given', 'plugins.trust.withdrawn'])
})
