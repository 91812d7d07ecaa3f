import { readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { nextRequest, numbered, skillText, writeSkills } from '../../../testing/skill-files.ts'
import { openCore, testApp } from '../../../testing/test-app.ts'
import { writeFiles } from '../../../testing/world.ts'
import { SMALL_ROOT } from './snapshot.ts'

const LARGE = SMALL_ROOT + 100

test('switching a skill off brings no notice beside that of its commit', async () => {
  const { core, api } = await testApp()
  const builtIn = (await nextRequest(core)).names!.length
  const changes: unknown[] = []
  core.events.on('skills.changed', ({ count, notice }) => changes.push({ count, notice }))
  const config = JSON.parse((await (await core.agents.current('default')).read('agent.json'))!)
  const content = JSON.stringify({ ...config, skills: { ...config.skills, disabled: ['files'] } })
  const { id, hash } = await api.agents.propose({ changes: [{ path: 'agent.json', content }] })
  await api.agents.apply({ id, hash, confirmHighRisk: true })
  await nextRequest(core)
  expect(changes).toEqual([{ count: builtIn - 1, notice: undefined }])
})

describe.each([false, true])('watching: %s', (watch) => {
  test('what a tool call writes is in the very next request, even in a new root', async () => {
    const { core, cwd } = await testApp({ watch })
    const notices: unknown[] = []
    core.events.on('skills.changed', ({ notice }) => notices.push(notice?.text))
    const builtIn = (await nextRequest(core)).names!.length
    const after = async (change: () => void) => {
      change()
      await core.skills.catchUp()
      return (await nextRequest(core)).selector.description
    }
    const root = join(cwd, '.claude/skills')

    expect(await after(() => writeSkills(root, ['fresh']))).toContain('fresh: Does fresh.')
    expect(notices).toEqual([`Skills refreshed: ${builtIn + 1}`])
    expect(await after(() => writeSkills(root, ['fresh'], () => 'Does other.'))).toContain('fresh: Does other.')
    expect(await after(() => writeFiles(cwd, { 'notes.txt': '' }))).toContain('fresh: Does other.')
    expect(notices).toHaveLength(2)
    expect(await after(() => rmSync(join(cwd, '.claude'), { recursive: true }))).not.toContain('fresh')
    expect(await after(() => writeSkills(root, ['again']))).toContain('again:')
  })

  test('in a large root, selecting and finding are never stale', async () => {
    const { core, cwd } = await testApp({ watch })
    const root = join(cwd, 'skills')
    writeSkills(root, numbered('bulk', LARGE))
    expect(await (await nextRequest(core)).find('bulk-650')).toContain('bulk-650:')

    writeSkills(root, ['newcomer'])
    writeFiles(root, {
      'bulk-1/SKILL.md': skillText('renamed', 'Tunes pianos.'),
      'bulk-2/in/SKILL.md': skillText('inner'),
    })
    rmSync(join(root, 'bulk-3'), { recursive: true })
    await core.skills.catchUp()
    const { selector, select, find } = await nextRequest(core)
    expect(selector.description).toContain('newcomer: Does newcomer.')
    await expect(select('bulk-1')).rejects.toThrow('no skill named')
    await expect(select('bulk-3')).rejects.toThrow('no skill named')
    expect((await select('inner')).text).toContain('How to inner.')
    expect(await find('piano tuning')).toContain('renamed: Tunes pianos.')
  })
})

test('a later run, which starts from the cache, offers the same as the one that read the files', async () => {
  const { core, api, world, cwd, userHome } = await testApp()
  const root = join(userHome, '.claude/skills')
  writeSkills(root, [...numbered('bulk', LARGE), 'pack/bulk-5', 'weather', 'near'])
  writeFiles(root, { 'git-release/SKILL.md': skillText('misnamed') })
  writeFiles(root, {
    'tuner/SKILL.md': skillText('tuner', 'Tunes pianos.'),
    'pack/bulk-5/SKILL.md': skillText('bulk-5', 'Twin.'),
  })
  writeSkills(join(cwd, 'skills'), ['near'], () => 'Of the project.')
  await api.skills.setSwitch({ skill: 'pack:bulk-5', switch: 'pinned', on: true })
  await api.skills.list({})
  const offerOf = async (opened: typeof core) => {
    const { selector, hint, select, load } = await nextRequest(opened, { recentlyUsed: ['bulk-9'] })
    const loaded = [await select('bulk-20'), await load('bulk-21', { by: 'state' })]
    return [selector.description, await hint('my piano'), ...loaded.map(({ text }) => text)]
  }
  const whole = await offerOf(core)
  expect(whole.join('\n')).toMatch(/bulk-9: [^]*near: Of the project[^]*pack:bulk-5: Twin[^]*tuner:/)
  expect(whole[0]).not.toContain('weather: Current')

  const later = openCore(world).core
  const changed = vi.fn()
  later.events.on('skills.changed', changed)
  later.events.on('skills.indexing', changed)
  expect(await offerOf(later)).toEqual(whole)
  expect((await (await nextRequest(later)).select('calculator')).tools).toHaveLength(1)
  expect(await (await nextRequest(later)).find('bulk-600')).toContain('bulk-600:')
  expect(changed).not.toHaveBeenCalled()

  // Another project's skills are in the index too, and match better.
  writeSkills(join(userHome, 'other/skills'), numbered('piano', 130))
  await api.skills.list({ cwd: join(userHome, 'other') })
  expect(await (await nextRequest(openCore(world).core)).hint('my piano')).toContain('tuner:')

  writeFiles(root, { 'git-release/SKILL.md': skillText('git-release', 'Mine.') })
  expect((await (await nextRequest(openCore(world).core)).select('git-release')).folder).toBe(join(root, 'git-release'))

  writeSkills(join(root, 'pack'), ['organ'])
  expect(await (await nextRequest(openCore(world).core)).hint('my organ')).toContain('organ:')
})

test('a later run follows changes to a large root without reading all of it', async () => {
  const { api, world, cwd } = await testApp()
  const root = join(cwd, 'skills')
  writeSkills(root, numbered('bulk', LARGE))
  writeFiles(root, { 'bulk-1/in/SKILL.md': skillText('inner'), 'bulk-2/in/SKILL.md': skillText('doomed') })
  symlinkSync(join(cwd, 'nothing'), join(root, 'mended'), 'junction')
  await api.skills.list({})
  const { core } = openCore(world)
  const counts: number[] = []
  core.events.on('skills.changed', ({ count }) => counts.push(count))
  const indexing = vi.fn()
  core.events.on('skills.indexing', indexing)
  await nextRequest(core)

  writeSkills(root, ['newcomer'])
  writeFiles(root, { 'pack/bulk-5/SKILL.md': skillText('bulk-5', 'Twin.') })
  writeFiles(cwd, { 'nothing/SKILL.md': skillText('mended') })
  rmSync(join(root, 'bulk-2'), { recursive: true })
  await core.skills.catchUp()
  const { selector, select, load } = await nextRequest(core)
  expect(selector.description).toMatch(/newcomer: [^]*pack:bulk-5: Twin/)
  expect((await select('newcomer')).text).toContain('How to newcomer.')
  expect((await load('mended', { by: 'state' })).text).toContain('How to mended.')
  await expect(load('doomed', { by: 'state' })).rejects.toThrow('no skill named')
  writeFiles(root, { 'bulk-1/in/SKILL.md': skillText('inner', 'Off.', 'status: disabled') })
  await expect(load('inner', { by: 'state' })).rejects.toThrow('disabled')
  const ready = (await api.skills.list({})).filter(({ status }) => status === 'ready')
  expect(counts).toEqual([ready.length + 1, ready.length])
  expect(indexing).not.toHaveBeenCalled()
})

test('a watcher reports outside edits by itself', async () => {
  const { core, api, userHome, root: outside } = await testApp({ watch: true })
  await api.skills.list({})
  const root = join(userHome, '.agents/skills')
  const expectSeen = async (change: () => void, expected: string[]) => {
    const heard = vi.fn()
    onTestFinished(core.events.on('skills.changed', heard))
    change()
    await vi.waitFor(() => expect(heard).toHaveBeenCalled(), 10_000)
    await vi.waitFor(async () => {
      const skills = await api.skills.complete({ text: '' })
      expect(skills.filter(({ scope }) => scope === 'user').map(({ description }) => description)).toEqual(expected)
    }, 10_000)
  }

  await expectSeen(() => writeSkills(root, ['a'], () => 'Made'), ['Made'])
  writeFiles(outside, { 'draft.md': skillText('a', 'Saved by renaming') })
  await expectSeen(() => renameSync(join(outside, 'draft.md'), join(root, 'a/SKILL.md')), ['Saved by renaming'])
  writeSkills(join(outside, 'pack/deep'), ['b'], () => 'Moved in')
  await expectSeen(() => renameSync(join(outside, 'pack'), join(root, 'pack')), ['Saved by renaming', 'Moved in'])
  await expectSeen(() => rmSync(join(root, 'a'), { recursive: true }), ['Moved in'])
  await expectSeen(() => {
    rmSync(join(root, 'pack'), { recursive: true })
    writeSkills(join(root, 'pack/deep'), ['b'], () => 'Replaced')
  }, ['Replaced'])
  await expectSeen(() => writeSkills(join(root, 'pack/deep'), ['b'], () => 'Edited'), ['Edited'])
})

test('a first indexing holds up no request, and keeps its progress when the process ends', async () => {
  const { core, api, world, cwd } = await testApp()
  writeSkills(join(cwd, 'skills'), numbered('invoice', LARGE * 2))
  const first = await nextRequest(core)
  expect(first.selector.description).toContain('Many more skills are not listed, on invoice')
  expect((await first.select('files')).tools).not.toEqual([])
  expect((await api.skills.page({})).complete).toBe(false)
  await new Promise((resolve) => core.events.on('skills.indexing', resolve))
  await core.close()

  const second = openCore(world)
  const totals = new Set<number>()
  second.core.events.on('skills.indexing', ({ total }) => totals.add(total))
  expect(await second.api.skills.list({})).toHaveLength(LARGE * 2 + first.selector.description.split('\n').length - 2)
  expect([...totals][0]).toBeLessThan(LARGE * 2)
})

test.each([
  ['deleted', (cache: string) => rmSync(cache, { recursive: true })],
  [
    'overwritten',
    (cache: string) =>
      readdirSync(cache).forEach((name) => name.endsWith('.db') && writeFileSync(join(cache, name), 'x'.repeat(9000))),
  ],
  [
    'damaged in the middle',
    (cache: string) => {
      const file = join(cache, readdirSync(cache).find((name) => name.endsWith('.db'))!)
      writeFileSync(file, readFileSync(file).fill(7, 4096))
    },
  ],
  [
    'replaced by a file',
    (cache: string) => {
      rmSync(cache, { recursive: true })
      writeFileSync(cache, '')
    },
  ],
])('the cache can be %s, between runs or during one', async (_, damage) => {
  const { core, api, world, cwd, home } = await testApp()
  writeSkills(join(cwd, 'skills'), ['piano'])
  await api.skills.list({})
  await core.close()
  const running = openCore(world)
  await running.api.skills.list({})
  damage(join(home, 'cache'))
  // Enough to be read and stored by another thread.
  writeSkills(join(cwd, 'skills'), ['piano-two', ...numbered('bulk', 250)])
  for (const opened of [running, openCore(world)]) {
    expect((await opened.api.skills.search({ query: 'piano' })).map(({ name }) => name)).toEqual(['piano', 'piano-two'])
  }
})

test('skills can be found while the rest are still being indexed', async () => {
  const { core, api, cwd } = await testApp()
  writeSkills(join(cwd, 'skills'), numbered('invoice', LARGE * 3))
  expect((await api.skills.page({ query: 'invoice' })).total).toBe(0)
  await new Promise((resolve) => core.events.on('skills.indexing', resolve))
  const { total, complete } = await api.skills.page({ query: 'invoice' })
  expect([total > 0, complete]).toEqual([true, false])
})

test('a folder that two threads read loses no skill', async () => {
  const { api, cwd } = await testApp()
  writeSkills(join(cwd, 'skills'), [...numbered('invoice', LARGE), ...numbered('receipt', LARGE)])
  for (const query of ['invoice', 'receipt'])
    expect(await api.skills.search({ query, limit: 1000 })).toHaveLength(LARGE)
})

test('a cache that is deleted during indexing loses no skill', async () => {
  const { core, api, cwd, home } = await testApp()
  writeSkills(join(cwd, 'skills'), [...numbered('bulk', LARGE), 'piano'])
  const stop = core.events.on('skills.indexing', () => {
    stop()
    rmSync(join(home, 'cache'), { recursive: true })
  })
  expect((await api.skills.search({ query: 'how to piano' }))[0].name).toBe('piano')
  expect(await api.skills.search({ query: 'bulk', limit: 1000 })).toHaveLength(LARGE)
})

test('a skill that another process saw leave is found again once it is back', async () => {
  const { api, world, cwd } = await testApp()
  writeSkills(join(cwd, 'skills'), ['tuner'], () => 'Tunes pianos.')
  await new Promise((resolve) => setTimeout(resolve, 50))
  await api.skills.list({})
  renameSync(join(cwd, 'skills/tuner'), join(cwd, 'away'))
  expect(await openCore(world).api.skills.search({ query: 'piano' })).toEqual([])
  renameSync(join(cwd, 'away'), join(cwd, 'skills/tuner'))
  expect(await api.skills.search({ query: 'piano' })).toMatchObject([{ name: 'tuner' }])
})

test('after each kind of edit, a watched large root reads as it would to a new process', async () => {
  const { core, api, world, userHome, root: outside } = await testApp({ watch: true })
  const root = join(userHome, '.agents/skills')
  writeSkills(root, [...numbered('bulk', LARGE), 'twin', 'pack/deep'])
  await api.skills.setSwitch({ skill: 'bulk-1', switch: 'pinned', on: true })
  await api.skills.list({})
  const write = (path: string, text: string) => () => writeFiles(root, { [path]: text })
  const edits = [
    write('bulk-1/SKILL.md', skillText('bulk-1', 'Tunes pianos.')),
    write('bulk-1/SKILL.md', skillText('bulk-1', 'Tunes organs.', 'disable-model-invocation: true')),
    write('bulk-1/SKILL.md', skillText('bulk-1', 'Tunes harps.')),
    write('pack/deep/SKILL.md', skillText('deep', 'Edited in a pack.')),
    write('bulk-2/SKILL.md', skillText('twin')),
    write('bulk-3/SKILL.md', '---\nname: [broken\n'),
    write('bulk-3/SKILL.md', skillText('bulk-3', 'Mended.')),
    write('bulk-4/index.js', 'export default {}'),
    write('bulk-5/inner/SKILL.md', skillText('inner')),
    write('bulk-5/inner/SKILL.md', skillText('inner', 'Edited inside another.')),
    () => rmSync(join(root, 'bulk-5/inner'), { recursive: true }),
    () => {
      const files = numbered('part', 400).map((name) => [`tree/${name}/notes.md`, ''])
      writeFiles(outside, { ...Object.fromEntries(files), 'tree/a-first/SKILL.md': skillText('a-first') })
      renameSync(join(outside, 'tree'), join(root, 'bulk-8/tree'))
    },
    () => rmSync(join(root, 'bulk-6/SKILL.md')),
    () => {
      writeSkills(outside, ['bulk-7'], () => 'Linked.')
      rmSync(join(root, 'bulk-7'), { recursive: true })
      symlinkSync(join(outside, 'bulk-7'), join(root, 'bulk-7'))
    },
    () => writeSkills(outside, ['bulk-7'], () => 'Edited behind its link.'),
  ]
  const rowsSeenBy = async (client: typeof api) => (await client.skills.page({ scope: 'user', limit: 1000 })).skills
  for (const [index, edit] of edits.entries()) {
    const before = await rowsSeenBy(api)
    edit()
    const fresh = openCore(world, { home: join(outside, 'other-home') })
    await fresh.api.skills.refresh({})
    const expected = (await rowsSeenBy(fresh.api)).map((row) => ({ ...row, pinned: row.name === 'bulk-1' }))
    await fresh.core.close()
    expect(expected, `edit ${index}`).not.toEqual(before)
    await vi.waitFor(async () => expect(await rowsSeenBy(api), `edit ${index}`).toEqual(expected), 10_000)
  }
  const { selector, find } = await nextRequest(core)
  expect(selector.description).toContain('bulk-1: Tunes harps.')
  expect(await find('harps')).toContain('bulk-1:')
})

test('an edit to one skill’s text reaches the next request', async () => {
  const { core, api, userHome } = await testApp({ watch: true })
  const root = join(userHome, '.agents/skills')
  writeSkills(root, numbered('bulk', LARGE))
  await api.skills.list({})
  const request = () => nextRequest(core, { recentlyUsed: ['bulk-9'] })
  expect((await (await request()).select('bulk-9')).text).toContain('How to bulk-9.')

  writeFiles(root, { 'bulk-9/SKILL.md': skillText('bulk-9', 'Tunes pianos.', '', 'Use a fork.') })
  await vi.waitFor(
    async () => expect((await request()).selector.description).toContain('bulk-9: Tunes pianos.'),
    10_000,
  )
  expect((await (await request()).select('bulk-9')).text).toContain('Use a fork.')
})
