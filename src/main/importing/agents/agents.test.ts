import { mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { testApp } from '../../../testing/test-app.ts'
import { writeFiles } from '../../../testing/world.ts'
import { type Job, routineText } from './schedules.ts'
import { unwrapped, withSection } from './texts.ts'

const KEY = 'ghp_a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6'
const skill = (name: string) => `---\nname: ${name}\ndescription: Does ${name} when asked.\n---\nDo it.\n`
const json = JSON.stringify

async function mover(files: Record<string, string | Uint8Array>) {
  const app = await testApp()
  const { api, userHome } = app
  writeFiles(userHome, files)
  const read = async (path: string) => (await app.core.agents.current('default')).read(path)
  return {
    ...app,
    read,
    servers: async () => JSON.parse((await read('tools/mcp.json'))!).mcpServers,
    async bring(folder: string) {
      const source = join(userHome, folder)
      const contents = await api.importing.inspect({ source })
      if (contents.kind !== 'agent') throw new Error('Not an agent')
      const { proposalId: id, leftBehind } = await api.importing.propose({ source })
      const applied =
        id && (await api.agents.apply({ id, hash: (await api.agents.proposal({ id })).hash, confirmHighRisk: true }))
      return {
        commit: applied ? applied.commit : undefined,
        unticked: contents.items.filter(({ caution }) => caution).map((item) => item.id),
        left: Object.fromEntries(
          [...leftBehind, ...contents.leftBehind].map(({ name, reason }) => [name, reason.key.split('.').at(-1)]),
        ),
      }
    },
  }
}

const stampsUnder = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((path) => [path, statSync(join(folder, path)).mtimeMs])

test('OpenClaw arrives as one change without its keys, only once, and leaves its folder as it was', async () => {
  const { api, core, userHome, agentDir, git, bring, read, servers } = await mover({
    '.openclaw/openclaw.json': `{ // JSON5\n mcp: { servers: { github: { command: 'gh-mcp', env: { GITHUB_TOKEN: '${KEY}' } }, broken: {}, } } }`,
    '.openclaw/workspace/SOUL.md': Buffer.from('\uFEFF# 灵魂\r\n\r\nBe dry.\r\n', 'utf16le'),
    '.openclaw/workspace/AGENTS.md': '## Never\n\n- Never send mail.\n',
    '.openclaw/workspace/MEMORY.md': `- Has a cat\n- The token is ${KEY}\n`,
    '.openclaw/workspace/memory/2026-01-02.md': '- Met Ana\n',
    '.openclaw/workspace/skills/tides/SKILL.md': skill('tides'),
    '.openclaw/workspace/skills/tides/.env': 'A=1',
    '.openclaw/workspace/skills/bad/SKILL.md': '',
    '.openclaw/logs/today.log': '',
    'elsewhere/SKILL.md': skill('linked'),
  })
  const home = join(userHome, '.openclaw')
  symlinkSync(join(userHome, 'elsewhere'), join(home, 'workspace/skills/linked'), 'junction')
  mkdirSync(join(home, 'state'))
  const db = new Sqlite(join(home, 'state/openclaw.sqlite'))
  db.pragma('journal_mode = WAL')
  db.exec('CREATE TABLE cron_jobs (job_json TEXT)')
  for (const [name, schedule] of Object.entries({
    Briefing: { kind: 'cron', expr: '0 0 8 * * 1-5', tz: 'Asia/Tokyo' },
    Watch: { kind: 'stream' },
    Typo: { kind: 'cron', expr: '0 25 * * *' },
  }))
    db.prepare('INSERT INTO cron_jobs VALUES (?)').run(
      json({ name, schedule, payload: { kind: 'agentTurn', message: 'Brief me: #1' } }),
    )
  db.close()
  const [stamps, before] = [stampsUnder(home), await core.agents.current('default')]

  const { commit, left } = await bring('.openclaw')
  expect(await read('persona.md')).toBe(`${before.persona}\n## OpenClaw: workspace/SOUL.md\n\n### 灵魂\n\nBe dry.\n`)
  expect(await read('principles.md')).toContain('Never send mail.')
  expect(await read('memory/openclaw/notes/2026-01-02.md')).toBe('- Met Ana\n')
  expect(parse((await read('routines/briefing.yaml'))!)).toEqual({
    prompt: 'Brief me: #1',
    schedule: '0 8 * * 1-5',
    timezone: 'Asia/Tokyo',
  })
  expect(await api.routines.list({})).toMatchObject([{ name: 'briefing', state: 'off' }])
  expect(readdirSync(join(agentDir, 'skills'))).toEqual(['linked', 'tides'])
  expect((await servers()).github.env).toEqual({ GITHUB_TOKEN: '${GITHUB_TOKEN}' })
  expect(await core.secrets.get('mcp:default:github:GITHUB_TOKEN')).toBe(KEY)
  expect(await git(['log', '-p'])).not.toContain(KEY)
  expect(left).toEqual({
    'workspace/MEMORY.md': 'keyRemoved',
    'tides/.env': 'keys',
    'workspace/skills/bad': 'badSkill',
    broken: 'badServer',
    Watch: 'timing',
    Typo: expect.any(String),
    logs: 'rest',
  })

  expect((await bring('.openclaw')).commit).toBeUndefined()
  expect(stampsUnder(home)).toEqual(stamps)
  const { id, hash } = await api.agents.undo({ agentId: 'default', commit: commit! })
  await api.agents.apply({ id, hash, confirmHighRisk: true })
  expect(await git(['diff', '--stat', before.commit, 'HEAD', '--', '.', ':!receipts'])).toBe('')
})

test('Claude Code’s plugins and servers share one file, and what is read in place is not copied', async () => {
  const cache = '.claude/plugins/cache/market'
  const { bring, read, servers, core } = await mover({
    '.claude/CLAUDE.md': 'Use tabs. <!-- private --> See @style.md and @key.pem\n',
    '.claude/style.md': 'Be short. @CLAUDE.md',
    '.claude/key.pem': 'secret',
    '.claude/rules/api.md': '---\npaths: ["api/**"]\n---\nValidate.',
    '.claude/projects/-home-me-shop/memory/user.md': '---\nname: user\n---\nLikes tea.',
    '.claude/skills/here/SKILL.md': skill('here'),
    '.claude/settings.json': json({ hooks: { Stop: [] }, enabledPlugins: { 'two@market': true, 'off@market': false } }),
    '.claude/plugins/installed_plugins.json': json({
      plugins: Object.fromEntries(
        ['one', 'two', 'off', 'lost'].map((name) => [`${name}@market`, [{ installPath: '/stale', version: '1' }]]),
      ),
    }),
    [`${cache}/one/1/commands/ship.md`]: 'Ship $ARGUMENTS',
    [`${cache}/one/1/.mcp.json`]: json({ docs: { url: 'https://one.example/mcp' } }),
    [`${cache}/two/1/.mcp.json`]: json({ docs: { url: 'https://two.example/mcp' } }),
    [`${cache}/off/1/commands/x.md`]: 'X',
    '.claude.json': json({
      mcpServers: { docs: { command: 'mine' } },
      projects: { '/shop': { mcpServers: { db: { command: 'db' } } } },
    }),
  })
  const { left, unticked } = await bring('.claude')
  expect(unticked).toEqual(['persona:rules/api.md', 'plugins:off', 'servers:db (/shop)'])
  expect(left).toMatchObject({
    skills: 'inPlace',
    'key.pem': 'unknownFormat',
    'lost@market': 'gone',
    'settings.json': 'hooks',
  })
  expect(await read('principles.md')).toMatch(/Use tabs[^]*Be short/)
  expect(await read('memory/claude-code/home-me-shop/user.md')).toBe('Likes tea.\n')
  expect(Object.keys(await servers())).toEqual(['docs', 'two-docs', 'claude-code-docs'])
  const skills = await core.skills.visibleTo(await core.agents.current('default'), undefined)
  expect((await skills.load('one:ship', { by: 'user', args: 'it' })).text).toContain('Ship it')
  expect((await bring('.claude')).commit).toBeUndefined()
})

test('the other programs are found and read, and the CLI makes a new agent of one', async () => {
  const { api, core, cli, home, userHome, bring, read, servers } = await mover({
    '.config/Claude/claude_desktop_config.json': `\uFEFF${json({ mcpServers: { files: { command: 'files' } } })}`,
    '.codex/AGENTS.md': 'Overridden',
    '.codex/AGENTS.override.md': 'Test first.',
    '.codex/prompts/fix.md': 'Fix $1',
    '.codex/config.toml':
      '[mcp_servers.web]\nurl = "https://w.example/mcp"\nbearer_token_env_var = "WEB"\n[mcp_servers.old]\ncommand = "o"\nenabled = false',
    '.hermes/config.yaml':
      'timezone: Europe/Oslo\nmcp_servers:\n  notes:\n    command: notes\n    env: { API_KEY: "${NOTES_KEY}" }',
    '.hermes/.env': 'NOTES_KEY=n0tes-Secret-1\nOTHER_KEY=unused-Secret-2',
    '.hermes/memories/USER.md': 'Lives in\nOslo\n§\nKey: unused-Secret-2',
    '.hermes/skills/.bundled_manifest': 'stock:abc\n',
    '.hermes/skills/misc/stock/SKILL.md': skill('stock'),
    '.hermes/skills/misc/own/SKILL.md': skill('own'),
    '.hermes/cron/jobs.json': json({
      jobs: [{ name: 'Poll', prompt: 'Poll', skills: ['own'], schedule: { kind: 'interval', minutes: 120 } }],
    }),
    'cow/AGENT.md': '你是小牛。',
    'cow/mcp.json': `{ "key": "${KEY}" oops`,
    'cow/scheduler/tasks.json': json({
      tasks: {
        a: { name: '喝水', schedule: { type: 'once', run_at: '2999-01-01T08:00:00.5' }, action: { content: '喝水' } },
      },
    }),
    '.desirecore/agents/a/agent.json': json({ name: 'Mira' }),
    '.desirecore/agents/a/persona.md': '## L0\n\nA lawyer.',
    '.desirecore/users/u/profile.md': 'Works in Wuhan.',
  })
  const found = await api.importing.find()
  expect(found.map(({ product }) => product)).toEqual(['Claude Desktop', 'Codex', 'CowAgent', 'DesireCore', 'Hermes'])
  await bring('.config/Claude')
  expect((await bring('.codex')).unticked).toEqual(['servers:old'])
  expect((await bring('.hermes')).unticked).toEqual(['skills:stock'])
  expect((await bring('cow')).left).toEqual({ 'mcp.json': 'malformed' })

  expect(await read('principles.md')).toMatch(/override\.md\n\nTest first\.\n$/)
  expect(await read('skills/codex/commands/fix.md')).toBe('Fix $1')
  expect(await servers()).toMatchObject({ files: {}, web: { headers: { Authorization: 'Bearer ${WEB}' } }, notes: {} })
  expect(core.secrets.names()).toEqual(['mcp:default:notes:NOTES_KEY'])
  expect(await read('memory/hermes/user.md')).toBe('- Lives in Oslo\n- Key: [redacted]\n')
  expect(parse((await read('routines/poll.yaml'))!)).toEqual({
    prompt: 'Poll\n\nUse these skills: own.',
    schedule: '0 */2 * * *',
    timezone: 'Europe/Oslo',
  })
  expect(parse((await read('routines/喝水.yaml'))!)).toEqual({ remind: '喝水', at: '2999-01-01T08:00:00' })

  const { stdout } = await cli(['import', join(userHome, '.desirecore/agents/a'), '--new-agent', '--yes', '--json'])
  expect(JSON.parse(stdout).agentId).toBe('mira')
  expect(readFileSync(join(home, 'agents/mira/persona.md'), 'utf8')).toMatch(/You are Mira,[^]*A lawyer/)
  expect(readFileSync(join(home, 'agents/mira/memory/desirecore/u/profile.md'), 'utf8')).toBe('Works in Wuhan.\n')
})

test('keys of no known form stay out too: from any of the settings, a skill’s own, and a plugin’s server', async () => {
  const keys = ['7714209:AAHq3x9Zk2LmP0vT8wYb', 'f3a9c07be41d58a2c6b0', 'correct-Horse9', 'q8Zr2mVx7Lp0Kd4s']
  const [bot, skills, password, plugins] = keys
  const { bring, read, git } = await mover({
    '.openclaw/openclaw.json': json({
      channels: { telegram: { botToken: bot } },
      gateway: { auth: { password } },
      session: { mainKey: 'agent:main:main' },
    }),
    '.openclaw/workspace/TOOLS.md': `Post to /bot${bot}/send in agent:main:main. Log in with ${password}. The NAS password is hunter22.`,
    '.openclaw/workspace/skills/rain/SKILL.md': `${skill('rain')}Set API_KEY=your-own-key-from-the-site.`,
    '.openclaw/workspace/skills/rain/config.json': json({ api_key: skills, city: 'Oslo' }),
    '.claude/plugins/installed_plugins.json': json({ plugins: { 'db@m': [{ version: '1' }] } }),
    '.claude/plugins/cache/m/db/1/.mcp.json': json({ db: { command: 'db', args: ['--token', plugins] } }),
  })
  await bring('.openclaw')
  await bring('.claude')
  const history = await git(['log', '-p'])
  expect([...keys, 'hunter22'].filter((key) => history.includes(key))).toEqual([])
  expect(history).toMatch(/--token[^]*agent:main:main[^]*your-own-key/)
  expect(JSON.parse((await read('skills/rain/config.json'))!).city).toBe('Oslo')
})

test.each<[Job['when'], string | undefined]>([
  [{ cron: '30 9 * * * 0', secondsField: 'last' }, '30 9 * * *'],
  [{ cron: '*/5 * * * * *', secondsField: 'first' }, undefined],
  [{ everySeconds: 900 }, '*/15 * * * *'],
  [{ everySeconds: 45 * 60 }, undefined],
  [{ everySeconds: 7 * 86_400, from: Date.UTC(2026, 0, 4, 22, 30) }, '30 7 * * 1'],
  [{ rrule: 'RRULE:FREQ=WEEKLY;BYDAY=MO,FR;BYHOUR=9;BYMINUTE=5' }, '5 9 * * 1,5'],
  [{ rrule: 'FREQ=HOURLY;INTERVAL=6' }, '0 */6 * * *'],
  [{ rrule: 'FREQ=WEEKLY;INTERVAL=2;BYDAY=MO;BYHOUR=9' }, undefined],
  [{ rrule: 'FREQ=DAILY;BYHOUR=9;COUNT=3' }, undefined],
])('%j runs at %s', (when, schedule) => {
  const text = () => routineText({ name: '', prompt: 'Go', timezone: 'Asia/Tokyo', when })
  if (schedule) expect(parse(text()).schedule).toBe(schedule)
  else expect(text).toThrow('same times')
})

test('a changed file replaces its own section and no other', () => {
  const first = withSection('# Rules\r\n', 'A', 'Old\n\n```\n## Code\n')
  expect(withSection(`${first}\r\n## Mine\r\n\r\nKeep\r\n`, 'A', '# New')).toBe(
    '# Rules\r\n\r\n## A\r\n\r\n### New\r\n\r\n## Mine\r\n\r\nKeep\r\n',
  )
})

test('a second import leaves out what was forgotten or changed here, unless the first was undone', async () => {
  const { api, userHome, bring, read } = await mover({ 'cow/AGENT.md': 'Moo', 'cow/MEMORY.md': '- Tea\n- Leeds\n' })
  const path = 'memory/cowagent/memory.md'
  const first = await bring('cow')
  await api.agents.apply({ ...(await api.agents.undo({ commit: first.commit! })), confirmHighRisk: true })
  await bring('cow')
  expect(await read(path)).toBe('- Tea\n- Leeds\n')

  await api.agents.apply(await api.agents.propose({ changes: [{ path, content: '- York\n' }] }))
  expect(await bring('cow')).toMatchObject({ commit: undefined, left: { 'MEMORY.md': 'forgotten' } })
  await api.agents.apply(await api.agents.propose({ changes: [{ path, delete: true }] }))
  writeFiles(userHome, { 'cow/MEMORY.md': '- Tea\n- Leeds\n- Cat\n' })
  await bring('cow')
  expect(await read(path)).toBe('- Cat\n')
})

test('imported commands are updated from their folder', async () => {
  const { api, userHome, bring, read } = await mover({ '.codex/AGENTS.md': 'Hi', '.codex/prompts/fix.md': 'Fix $1' })
  await bring('.codex')
  writeFiles(userHome, { '.codex/prompts/fix.md': 'Mend $1' })
  const { proposal } = await api.skills.update({ skill: 'codex' })
  await api.agents.apply({ ...proposal!, confirmHighRisk: true })
  expect(await read('skills/codex/commands/fix.md')).toBe('Mend $1')
  expect((await bring('.codex')).commit).toBeUndefined()
})

test('a wrapped sentence is one fact, and other lines stay apart', () => {
  const long = 'We never deploy the shop on a Friday afternoon, whoever asks for it,'
  expect(unwrapped(`- ${long}\n  unless it is down.\n- Tea`)).toBe(`- ${long} unless it is down.\n- Tea`)
  for (const text of ['likes tea\nhas a cat', `${long}\ncity: Leeds`, `~~~\n${long}\nmake\n~~~`])
    expect(unwrapped(text)).toBe(text)
})
