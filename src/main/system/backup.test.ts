import {
  chmodSync,
  createWriteStream,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { gunzipSync, gzipSync } from 'node:zlib'
import { strToU8, unzipSync, zipSync } from 'fflate'
import { expect, test } from 'vitest'
import { ZipFile } from 'yazl'
import { call, select } from '../../testing/model-server.ts'
import { openCore, testApp, testWorld } from '../../testing/test-app.ts'
import { writeFiles } from '../../testing/world.ts'

async function backedUpApp() {
  const app = await testApp()
  await app.api.agents.rename({ name: 'Ada' })
  await app.api.settings.update({ theme: 'dark' })
  await app.api.models.saveProvider({ baseUrl: app.model.url, key: 'sk-must-stay-home' })
  app.core.db.exec("CREATE TABLE notes (text); INSERT INTO notes VALUES ('early')")
  writeFiles(app.home, { 'workspaces/a/笔记.sh': 'echo', 'desktop/state': '', 'cache/index': '' })
  chmodSync(join(app.home, 'workspaces/a/笔记.sh'), 0o755)
  symlinkSync('../../secrets.json', join(app.home, 'workspaces/a/link'))
  return { ...app, file: (await app.api.system.backup({ file: 'saved.zip' })).file }
}

test('a backup made while in use restores on another machine, without keys', async () => {
  const { file } = await backedUpApp()
  const other = await testWorld()
  expect((await other.cli(['restore', file])).stderr).toContain('--yes')
  expect((await other.cli(['restore', file, '--yes'])).exitCode).toBe(0)

  const { core, api } = openCore(other)
  expect(core.db.prepare('SELECT text FROM notes').pluck().all()).toEqual(['early'])
  expect((await core.agents.current('default')).config.name).toBe('Ada')
  expect(await api.agents.pending({})).toEqual([])
  expect(await other.git(['fsck', '--no-dangling'])).toBe('')
  expect(await other.git(['status', '--porcelain'])).toBe('')
  expect((await api.models.overview()).providers[0]).toMatchObject({ id: 'custom', hasKey: false })
  expect(['secrets.json', 'desktop', 'cache/index'].filter((name) => existsSync(join(other.home, name)))).toEqual([])
  expect(readlinkSync(join(other.home, 'workspaces/a/link'))).toBe(join('../../secrets.json'))
  if (process.platform !== 'win32') expect(statSync(join(other.home, 'workspaces/a/笔记.sh')).mode & 0o100).toBe(0o100)
})

test('keys are taken out of scratch files and of an agent’s files, and nothing else is', async () => {
  const { api, core, home } = await testApp()
  const key = 'sk-must-stay-home'
  await core.secrets.set('TOKEN', key)
  await core.agents.current('default')
  const files = (secret: string) => ({
    'workspaces/a/.env': `甲=${secret}\r\n乙=${secret}`,
    'workspaces/a/across-chunks.bin': `${'\0'.repeat(2 ** 20 - 5)}${secret}\0`,
    'workspaces/a/empty': '',
    'agents/default/notes.md': secret,
  })
  writeFiles(home, files(key))
  const other = await testWorld()
  await other.cli(['restore', (await api.system.backup({ file: 'saved.zip' })).file, '--yes'])
  const differing = (root: string, secret: string) =>
    Object.entries(files(secret)).flatMap(([name, text]) =>
      readFileSync(join(root, name), 'utf8') === text ? [] : name,
    )
  expect([differing(home, key), differing(other.home, '[redacted]*******')]).toEqual([[], []])
})

test('keys are taken out of archives too, and a history that holds one is named', async () => {
  const { api, core, home, world } = await testApp()
  const key = 'sk-must-stay-home'
  await core.secrets.set('TOKEN', key)
  await core.agents.current('default')
  const text = (secret: string) => `${'filler '.repeat(50)}KEY=${secret}`
  const clean = zipSync({ 'a.txt': strToU8(text('none')) })
  const packed = zipSync({ '笔记/.env': strToU8(text(key)), 'b.tgz': gzipSync(text(key)), 'c.zip': clean })
  mkdirSync(join(home, 'workspaces/a'), { recursive: true })
  const files = { 'key.docx': packed, 'clean.zip': clean, 'cut.zip': clean.subarray(0, 40) }
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(home, 'workspaces/a', name), bytes)
  const backUp = () => api.system.backup({ file: 'saved.zip', overwrite: true })
  const { file, historiesWithKeys } = await backUp()
  expect(historiesWithKeys).toEqual([])
  const saved = unzipSync(readFileSync(file))
  const inner = unzipSync(saved['workspaces/a/key.docx']!)
  expect([Buffer.from(inner['笔记/.env']!), gunzipSync(inner['b.tgz']!)].map(String)).toEqual(
    Array(2).fill(text('[redacted]*******')),
  )
  expect([inner['c.zip'], saved['workspaces/a/clean.zip'], saved['workspaces/a/cut.zip']]).toEqual([
    clean,
    clean,
    files['cut.zip'],
  ])

  writeFiles(home, { 'agents/default/notes.md': text(key) })
  await world.git(['add', 'notes.md'])
  await world.git(['commit', '-m', 'By hand'])
  expect((await backUp()).historiesWithKeys).toEqual(['agents/default'])
  await world.git(['gc', '--prune=now'])
  expect((await world.cli(['backup'])).stderr).toContain('committed in agents/default')
})

test('a restore keeps what it replaces, and leaves the keys in place', async () => {
  const { core, api, world, file } = await backedUpApp()
  await api.agents.rename({ name: 'Grace' })
  core.db.exec("INSERT INTO notes VALUES ('late')")
  const { keptIn } = await api.system.restore({ file })

  const [restored, kept] = [openCore(world), openCore(world, { home: keptIn })]
  expect((await restored.core.agents.current('default')).config.name).toBe('Ada')
  expect((await restored.api.models.overview()).providers[0]?.hasKey).toBe(true)
  expect((await kept.core.agents.current('default')).config.name).toBe('Grace')
  expect(kept.core.db.prepare('SELECT text FROM notes').pluck().all()).toEqual(['early', 'late'])
})

test('a restore that is killed among its renames is finished by the next start', async () => {
  const { core, api, world, file } = await backedUpApp()
  await api.agents.rename({ name: 'Grace' })
  await api.settings.update({ theme: 'light' })
  await core.close()
  const killer = join(world.root, 'killer.cjs')
  writeFileSync(
    killer,
    `const fs = require('fs'), { renameSync } = fs
    fs.renameSync = (from, to) => {
      renameSync(from, to)
      if (from.endsWith(process.env.KILL_AFTER)) process.kill(process.pid, 'SIGKILL')
    }`,
  )
  const killedAfter = async (moved: string, args: string[]) =>
    (await world.cli(args, { env: { NODE_OPTIONS: `--require ${JSON.stringify(killer)}`, KILL_AFTER: moved } })).failed
  expect(await killedAfter('agents', ['restore', file, '--yes'])).toBe(true)
  expect(await killedAfter(join('.restoring', 'agents'), ['sessions', 'list'])).toBe(true)

  const keptIn = join(world.home, 'replaced', readdirSync(join(world.home, 'replaced'))[0]!)
  const stateOf = async ({ core }: ReturnType<typeof openCore>) => [
    (await core.agents.current('default')).config.name,
    core.settings.get().theme,
  ]
  expect(await stateOf(openCore(world))).toEqual(['Ada', 'dark'])
  expect(await stateOf(openCore(world, { home: keptIn }))).toEqual(['Grace', 'light'])
  expect(existsSync(join(world.home, '.restoring'))).toBe(false)
})

test('a restore is refused while another process has the home open', async () => {
  const { api, world, file } = await backedUpApp()
  const { exitCode, stderr } = await world.cli(['restore', file, '--yes'])
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('Close it and try again')])

  const second = openCore(world)
  await second.api.settings.update({ stepLimit: 4 })
  await expect(api.system.restore({ file })).rejects.toThrow(/Close it/)
  await api.settings.update({ stepLimit: 5 })
  expect(await second.api.settings.update({ theme: 'light' })).toMatchObject({ stepLimit: 5 })
})

test('a home whose database and settings are damaged can be restored', async () => {
  const { core, world, file } = await backedUpApp()
  await core.close()
  writeFiles(world.home, { 'prentice.db': 'garbage '.repeat(1000), 'settings.json': '{' })
  const { keptIn } = await openCore(world).api.system.restore({ file })
  expect(readFileSync(join(keptIn, 'prentice.db'), 'utf8')).toMatch(/^garbage/)
  expect((await openCore(world).api.settings.get()).theme).toBe('dark')
})

async function zipOf(file: string, entries: [name: string, content: string, mode?: number][]) {
  const zip = new ZipFile()
  for (const [name, content, mode] of entries)
    zip.addBuffer(Buffer.from(content), name, { compress: false, ...(mode && { mode }) })
  zip.end()
  await pipeline(zip.outputStream, createWriteStream(file))
}

test('a cut, altered, foreign or newer file changes nothing', async () => {
  const { api, home, file, cwd } = await backedUpApp()
  const before = readdirSync(home)
  const expectRefusal = (cause: RegExp) => expect(api.system.restore({ file })).rejects.toThrow(cause)

  writeFileSync(file, readFileSync(file).subarray(0, 2000))
  await expectRefusal(/not a whole Prentice backup/)
  await zipOf(file, [['notes.txt', 'original']])
  await expectRefusal(/no prentice-backup.json/)
  writeFileSync(file, readFileSync(file, 'latin1').replace('original', 'tampered'), 'latin1')
  await expectRefusal(/checksum/)
  await zipOf(file, [['prentice-backup.json', '{"format":2}']])
  await expectRefusal(/newer Prentice/)
  await zipOf(file, [
    ['way-out', cwd, 0o120777],
    ['way-out/planted', 'x'],
  ])
  await expectRefusal(/not a whole/)

  expect(readdirSync(cwd)).toEqual(['saved.zip'])
  expect(readdirSync(home)).toEqual(before)
  await expect(api.system.backup({ file })).rejects.toThrow(/exists already/)
})

test.runIf(process.platform === 'linux')('files come back under names that a zip cannot hold', async () => {
  const { api, home } = await testApp()
  const names = ['out', 'out\\report.txt', 'out%5Creport.txt', '100%', 'caf\xe9.txt', 'd\xe9j\xe0/in\\side']
  const pathIn = (root: string, name: string) =>
    Buffer.concat([Buffer.from(join(root, 'workspaces/笔记/')), Buffer.from(name, 'latin1')])
  mkdirSync(pathIn(home, 'd\xe9j\xe0'), { recursive: true })
  for (const name of names) writeFileSync(pathIn(home, name), name)
  symlinkSync(Buffer.from('caf\xe9.txt', 'latin1'), pathIn(home, 'link'))
  const other = await testWorld()
  const { file } = await api.system.backup({ file: 'saved.zip' })
  expect((await other.cli(['restore', file, '--yes'])).exitCode).toBe(0)
  expect([...names, 'link'].map((name) => readFileSync(pathIn(other.home, name), 'utf8'))).toEqual([...names, names[4]])
})

test('a scratch file is found where the home is now', async () => {
  const { api, model, cwd } = await testApp()
  const { id: chatId } = await api.chats.create({})
  await api.chats.update({ chatId, cwd: null })
  model.queue(select('files'), call('write_file', { path: 'notes/a.md', content: 'Tea' }), 'Done.')
  await api.chats.run({ chatId, text: 'Write a note' })
  const other = await testWorld()
  await other.cli(['restore', (await api.system.backup({ file: join(cwd, 'saved.zip') })).file, '--yes'])
  const { messages } = await openCore(other).api.chats.messages({ chatId })
  expect(messages).toContainEqual(
    expect.objectContaining({
      card: expect.objectContaining({ path: join(other.home, 'workspaces', chatId, 'notes/a.md') }),
    }),
  )
})

test('what a killed backup leaves is removed by the next start', async () => {
  const { cli, cwd, home, root } = await testWorld()
  const killer = join(root, 'killer.cjs')
  writeFileSync(killer, `require('fs/promises').rename = () => process.kill(process.pid, 'SIGKILL')`)
  await cli(['backup', 'saved.zip'], { env: { NODE_OPTIONS: `--require ${JSON.stringify(killer)}` } })
  const leftovers = () => [...readdirSync(cwd), ...readdirSync(home)].filter((name) => name.includes('.working-'))
  expect(leftovers()).toHaveLength(2)
  await cli(['sessions', 'list'])
  expect(leftovers()).toEqual([])
})
