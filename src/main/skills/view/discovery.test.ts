import { mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { join, relative } from 'node:path'
import { expect, test } from 'vitest'
import { nextRequest, skillText, writeSkills } from '../../../testing/skill-files.ts'
import { testApp } from '../../../testing/test-app.ts'
import { writeFiles } from '../../../testing/world.ts'

type App = Awaited<ReturnType<typeof testApp>>

const listed = async ({ api }: App) => (await api.skills.list({})).filter(({ scope }) => scope !== 'builtin')
const commit = ({ core }: App, path: string, text: string) =>
  core.agents.commitSwitch('default', { intent: 'Test', path, rewrite: () => text })
const link = (target: string, path: string) => symlinkSync(target, path, 'junction')

test('a name in an earlier root shadows every later one, visibly', async () => {
  const app = await testApp()
  const shared = ['.txcode/skills', '.claude/skills', '.agents/skills']
  const roots = [
    ...[...shared, 'skills'].map((path) => join(app.cwd, path)),
    ...[...shared, 'cow/skills', 'extra'].map((path) => join(app.userHome, path)),
  ]
  await commit(app, 'agent.json', JSON.stringify({ skills: { folders: ['~/extra'] } }))
  for (const root of roots) writeSkills(root, ['weather'])
  for (const [index, root] of roots.entries()) {
    const weathers = (await app.api.skills.list({})).filter(({ name }) => name === 'weather')
    expect(weathers[0]).toMatchObject({ status: 'ready', path: join(root, 'weather') })
    expect(weathers.filter(({ status }) => status === 'shadowed')).toHaveLength(roots.length - index)
    expect(weathers[1]?.problems[0]?.text).toContain(join(root, 'weather'))
    rmSync(root, { recursive: true })
  }
})

test('no skill shadows one that provides the app’s tools, and a broken one shadows nothing', async () => {
  const app = await testApp()
  writeFiles(app.cwd, { 'skills/shell/SKILL.md': skillText('Shell'), 'skills/weather/SKILL.md': '# No frontmatter' })
  const [shell, weather] = await listed(app)
  expect([shell?.status, weather?.status]).toEqual(['shadowed', 'broken'])
  expect(weather?.problems).toMatchObject([
    { code: 'noFrontmatter', file: join(app.cwd, 'skills/weather/SKILL.md'), line: 1 },
  ])
  expect((await app.api.skills.get({ skill: 'weather' })).scope).toBe('builtin')
})

test('skills of one root that share a name all stay usable', async () => {
  const app = await testApp()
  const folders = ['pdf', 'acme/pdf', 'acme/old/pdf', 'copy']
  writeFiles(join(app.cwd, 'skills'), Object.fromEntries(folders.map((path) => [`${path}/SKILL.md`, skillText('pdf')])))
  const { select } = await nextRequest(app.core)
  const found = []
  for (const name of ['pdf', 'acme:pdf', 'acme:old:pdf', 'copy:pdf']) found.push((await select(name)).folder)
  expect(found).toEqual(folders.map((path) => join(app.cwd, 'skills', path)))
})

test('finds nested and hidden skills, but none among installed packages', async () => {
  const app = await testApp()
  const folders = ['a', 'a/parts/b', '.github/c', '1/2/3/4/5/6/7/d', 'a/node_modules/e', 'a/.venv/f', 'a/env/g']
  const files = folders.map((path) => [`${path}/SKILL.md`, skillText(path.at(-1)!)])
  writeFiles(join(app.cwd, 'skills'), {
    ...Object.fromEntries(files),
    'a/env/pyvenv.cfg': '',
    'h/skill.md': skillText('h'),
  })
  expect((await listed(app)).map(({ name }) => name)).toEqual(['a', 'b', 'c', 'd', 'h'])
})

test('follows links, counts each real folder once and reports a link to nothing', async () => {
  const app = await testApp()
  writeSkills(join(app.root, 'store'), ['one'])
  writeSkills(join(app.root, 'elsewhere'), ['two'])
  for (const folder of ['.claude', '.agents']) {
    mkdirSync(join(app.userHome, folder))
    link(join(app.root, 'store'), join(app.userHome, folder, 'skills'))
  }
  link(join(app.root, 'elsewhere/two'), join(app.root, 'store/two'))
  link(join(app.root, 'store/one'), join(app.root, 'store/again'))
  link(app.root, join(app.root, 'store/loop'))
  link(join(app.root, 'nothing'), join(app.root, 'store/dangling'))
  expect((await listed(app)).map(({ path, status }) => [relative(app.userHome, path), status])).toEqual([
    [join('.claude/skills/dangling'), 'broken'],
    [join('.claude/skills/one'), 'ready'],
    [join('.claude/skills/two'), 'ready'],
  ])
})

test('a file that cannot be read, or a folder that is not there, stops no other', async () => {
  const app = await testApp()
  await commit(app, 'agent.json', JSON.stringify({ skills: { folders: ['~/gone'] } }))
  writeFiles(join(app.cwd, 'skills'), {
    'good/SKILL.md': skillText('good'),
    'huge/SKILL.md': skillText('huge') + 'x'.repeat(3_000_000),
    'link/notes.md': '',
    'wide/SKILL.md': Buffer.from(`\uFEFF${skillText('wide')}`, 'utf16le'),
  })
  symlinkSync('nothing', join(app.cwd, 'skills/link/SKILL.md'))
  expect((await listed(app)).map(({ name, status, problems }) => [name, status, problems[0]?.code])).toEqual([
    ['gone', 'broken', 'missingFolder'],
    ['good', 'ready', undefined],
    ['huge', 'broken', 'tooLarge'],
    ['link', 'broken', 'unreadable'],
    ['wide', 'ready', undefined],
  ])
  expect(await app.api.skills.get({ skill: join(app.userHome, 'gone') })).toMatchObject({ status: 'broken' })
  mkdirSync(join(app.userHome, 'gone'))
  expect((await listed(app))[0]).toMatchObject({ name: 'good' })
})

test('a broken mcp.json is listed with its cause, and stops no skill', async () => {
  const app = await testApp()
  await listed(app)
  writeFiles(app.agentDir, { 'tools/mcp.json': '{"mcpServers": {"notes": {"command": "notes", "args": 1}}}' })
  await app.git(['add', '.'])
  await app.git(['commit', '-m', 'Break'])
  const problems = [{ file: join(app.agentDir, 'tools/mcp.json'), text: expect.stringContaining('notes.args') }]
  expect(await listed(app)).toMatchObject([{ name: 'mcp.json', scope: 'mcp', status: 'broken', problems }])
  expect((await nextRequest(app.core)).names).toContain('files')
})

test.each([
  ['edited', (folder: string) => writeFiles(folder, { 'SKILL.md': skillText('own', 'Not approved.') })],
  ['renamed', (folder: string) => writeFiles(folder, { 'SKILL.md': skillText('other') })],
  ['given a script', (folder: string) => writeFiles(folder, { 'scripts/run.sh': 'true' })],
  ['deleted', (folder: string) => rmSync(folder, { recursive: true })],
])('one of the agent’s own skills is unavailable once %s on disk, and keeps its name', async (_, change) => {
  const app = await testApp()
  await commit(app, 'skills/own/SKILL.md', skillText('own'))
  writeSkills(join(app.cwd, 'skills'), ['own'])
  const before = await nextRequest(app.core)
  expect((await before.select('own')).folder).toBe(join(app.agentDir, 'skills/own'))

  change(join(app.agentDir, 'skills/own'))
  await expect(before.select('own')).rejects.toThrow('differs from the agent’s last approved version')
  expect((await nextRequest(app.core)).selector.description).not.toMatch(/^(own|other):/m)
  expect((await listed(app)).map(({ scope, status }) => `${scope} ${status}`)).toEqual([
    'agent unavailable',
    'project shadowed',
  ])
})

test('an older or proposed version has its own skills, whatever is on disk', async () => {
  const app = await testApp()
  const { agents, skills } = app.core
  const first = await commit(app, 'skills/own/SKILL.md', skillText('own', 'd', '', 'First.'))
  await commit(app, 'skills/own/SKILL.md', skillText('own', 'd', '', 'Second.'))
  const changes = [
    { path: 'skills/own/SKILL.md', content: skillText('own', 'd', '', 'Proposed.') },
    { path: 'skills/own/logo.png', content: new Uint8Array([0x89, 0xff, 0]) },
  ]
  const proposal = await agents.propose({ agentId: 'default', intent: 'Test', changes, proposedBy: 'owner' })
  const load = async (version: any) => (await skills.visibleTo(await version, app.cwd)).load('own', { by: 'model' })

  expect((await load(agents.at('default', first.commit))).text).toContain('First.')
  expect((await load(agents.withProposal(proposal.id))).text).toMatch(/logo\.png[^]*Proposed\./)
  expect((await load(agents.current('default'))).text).toContain('Second.')
})

test('older versions with the same skills share one copy of them', async () => {
  const app = await testApp()
  const { agents, skills } = app.core
  const versions = [
    await commit(app, 'skills/own/SKILL.md', skillText('own')),
    await commit(app, 'memory/tea.md', 'Green.'),
    await commit(app, 'skills/own/notes.md', 'More.'),
  ]
  await commit(app, 'memory/tea.md', 'Black.')
  const folders = []
  for (const version of versions) {
    const set = await skills.visibleTo(await agents.at('default', version.commit), app.cwd)
    folders.push((await set.load('own', { by: 'model' })).folder)
  }
  expect(folders[1]).toBe(folders[0])
  expect(folders[2]).not.toBe(folders[0])
})

test('two folders that saw the same skills part ways when one gains its own', async () => {
  const { core, root } = await testApp()
  const api = core.apiFor({ role: 'owner', via: 'library' })
  const namesIn = async (folder: string) => (await api.skills.list({ cwd: join(root, folder) })).map(({ name }) => name)
  const shared = await namesIn('one')
  expect(await namesIn('two')).toEqual(shared)
  writeSkills(join(root, 'two/skills'), ['local'])
  expect(await namesIn('two')).toEqual([...shared, 'local'].toSorted())
  expect(await namesIn('one')).toEqual(shared)
})

test('a view can hide a skill, or show an earlier copy in its place, while other views see the files', async () => {
  const { core, api, cwd, root, userHome } = await testApp()
  const project = join(cwd, '.agents/skills')
  writeSkills(project, ['edited', 'added'], () => 'Unreviewed.')
  writeSkills(join(userHome, '.claude/skills'), ['edited', 'added'], () => 'The user’s.')
  link(join(project, 'added'), join(userHome, '.claude/skills/linked'))
  writeSkills(join(root, 'copies'), ['edited', 'deleted'], () => 'Earlier.')
  const views = await core.skills.views()
  const seenWith = async (substitutes) => {
    const view = await views.get({ agent: await core.agents.current('default'), cwd, substitutes }, 'recent')
    const skills = ['edited', 'added', 'deleted'].map((name) => view.byName.get(name))
    return skills.map((skill) => skill && `${skill.scope}: ${skill.entry.facts.description}`)
  }
  const copied = (name) => ({ folder: join(project, name), copy: join(root, 'copies', name) })
  expect(await seenWith([copied('edited'), copied('deleted'), { folder: join(project, 'added') }])).toEqual([
    'project: Earlier.',
    'user: The user’s.',
    'project: Earlier.',
  ])
  expect(await seenWith([])).toEqual(['project: Unreviewed.', 'project: Unreviewed.', undefined])

  const set = async () => core.skills.visibleTo(await core.agents.current('default'), cwd, [copied('edited')])
  expect(await (await set()).load('edited', { by: 'model' })).toMatchObject({
    folder: join(root, 'copies/edited'),
    shadows: join(userHome, '.claude/skills/edited'),
  })
  await api.skills.setSwitch({ skill: 'edited', switch: 'enabled', on: false })
  await expect((await set()).load('edited', { by: 'model' })).rejects.toThrow('is disabled')
})
