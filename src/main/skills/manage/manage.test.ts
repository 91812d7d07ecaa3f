import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { nextRequest, numbered, skillText, writeSkills } from '../../../testing/skill-files.ts'
import { testApp, testWorld } from '../../../testing/test-app.ts'
import { writeFiles } from '../../../testing/world.ts'
import { createApp } from '../../app.ts'

test('pages are filtered, searched and counted', async () => {
  const { api, cwd } = await testApp()
  writeSkills(join(cwd, 'skills'), numbered('ledger', 5))
  writeFiles(cwd, { 'skills/bad/SKILL.md': '', 'skills/books/SKILL.md': skillText('books', 'Keeps a ledger.') })
  const page = await api.skills.page({ scope: 'project', query: 'ledger', offset: 4, limit: 10 })
  expect(page.skills.map(({ name }) => name)).toEqual(['ledger-4', 'books'])
  expect(page).toMatchObject({ total: 6, counts: { withProblems: 1, scope: { project: 7 }, status: { broken: 1 } } })
  expect((await api.skills.page({ withProblems: true })).skills).toMatchObject([{ name: 'bad' }])
})

test('a switch is one commit, and takes effect at once', async () => {
  const { core, api, cwd, git } = await testApp()
  writeFiles(cwd, { 'skills/off/SKILL.md': skillText('off', 'd', 'status: disabled') })
  const flip = (skill: string, on: boolean) => api.skills.setSwitch({ skill, switch: 'enabled', on })
  for (const _ of [1, 2]) expect((await flip('weather', false)).status).toBe('disabled')
  expect(await git(['log', '--format=%s'])).toMatch(/^.*isable the skill weather\n.*$/)
  const request = await nextRequest(core)
  expect(request.names).not.toContain('weather')
  await expect(request.select('weather')).rejects.toThrow('is disabled')
  expect((await flip('weather', true)).status).toBe('ready')
  await expect(flip('off', true)).rejects.toThrow('status: disabled')
})

test('says why a skill was not used', async () => {
  const { api, cwd, userHome } = await testApp()
  writeSkills(join(cwd, 'skills'), numbered('ledger', 150))
  writeSkills(join(cwd, 'skills'), ['tuner'], () => 'Tunes pianos.')
  writeSkills(join(userHome, '.claude/skills'), ['tuner'])
  const why = (skill: string, request: string) => api.skills.explain({ skill, request })
  expect(await why('tuner', 'tune my piano')).toMatchObject({ verdict: 'offered', rank: 1, listed: 'name' })
  expect(await why('tuner', 'ledger')).toMatchObject({
    rank: undefined,
    reason: { key: 'skillProblems.why.unmatched' },
  })
  expect(await why(join(userHome, '.claude/skills/tuner'), 'piano')).toMatchObject({ verdict: 'shadowed' })
})

test('app.skills loads and refreshes', async () => {
  const { userHome, cwd, env } = await testWorld()
  const app = createApp({ userHome, cwd, env })
  onTestFinished(() => app.close())
  expect(() => app.skills.getSkill('files')).toThrow('loadAll')
  const { length } = await app.skills.loadAll()
  writeFiles(cwd, { 'skills/pdf/SKILL.md': skillText('pdf'), 'skills/bad/SKILL.md': '' })
  await app.skills.refresh()
  expect(app.skills.getSkill('pdf')?.path).toBe(join(cwd, 'skills/pdf'))
  expect(app.skills.getAvailableSkills()).toHaveLength(length + 1)
})

test('the commands list, search, check and switch', async () => {
  const { cli, cwd } = await testWorld()
  writeFiles(cwd, {
    'skills/pdf/SKILL.md': skillText('pdf', '"Fills \\e[2J forms."'),
    'draft/SKILL.md': skillText('Draft'),
  })
  expect((await cli(['skills', 'list'])).stdout).toMatch(/^pdf +project +Fills ‹U\+001B›\[2J forms\.$/m)

  const lines = (await cli(['skills', 'search', '-', '--limit', '1'], { input: 'form\r\n\nforecast' })).stdout.split(
    '\n',
  )
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([[{ name: 'pdf' }], [], [{ name: 'weather' }]])

  expect((await cli(['skills', 'check'])).exitCode).toBe(0)
  const draft = await cli(['skills', 'check', 'draft'])
  expect(draft.stdout).toContain(
    `${join(cwd, 'draft/SKILL.md')}:2: warning: The name “Draft” breaks the naming rules.\n  Use`,
  )
  expect(draft.exitCode).toBe(1)
  writeFiles(cwd, { 'coded/SKILL.md': skillText('coded'), 'coded/index.ts': 'export default []' })
  expect((await cli(['skills', 'check', 'coded'])).exitCode).toBe(0)

  expect(await cli(['skills', 'disable', 'pdf'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('--yes'),
  })
  expect(JSON.parse((await cli(['skills', 'disable', 'pdf', '--yes', '--json'])).stdout).status).toBe('disabled')
})
