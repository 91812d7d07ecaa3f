import { existsSync, readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { testChat } from '../../testing/chat-bench.ts'
import { openCore, testWorld } from '../../testing/test-app.ts'
import { toolBench } from '../../testing/tool-bench.ts'
import { writeFiles } from '../../testing/world.ts'
import { redact } from '../text/redact.ts'
import type { KeychainState } from './keychain.ts'

const KEY = 'a1b2c3d4e5f6a7b8c9d0feedface'
const DAY_MS = 24 * 60 * 60 * 1000

const keychain = {
  encrypt: async (text: string) => Buffer.from(text).reverse(),
  decrypt: async (bytes: Uint8Array) => Buffer.from(bytes).reverse().toString(),
}

const databaseBytes = (home: string) =>
  readdirSync(home)
    .filter((name) => name.startsWith('prentice.db'))
    .map((name) => readFileSync(join(home, name), 'latin1'))
    .join()

async function restored(file: string) {
  const other = await testWorld()
  expect((await other.cli(['restore', file, '--yes'])).exitCode).toBe(0)
  return other
}

test('a password that is an ordinary word is hidden only where it stands as one', () => {
  const text = 'postgresql://postgres:postgres@postgres/app image: postgres:16 DB_PASS="postgres" PASS=postgresql'
  expect(redact(text, ['postgres'])).toBe(
    'postgresql://postgres:[redacted]@postgres/app image: postgres:16 DB_PASS="[redacted]" PASS=postgresql',
  )
  expect(redact('port 123456, xs3cret-99y', ['123456', 's3cret-99'])).toBe('port 123456, x[redacted]y')
})

test('a question shows the whole command, and a mark that hid a secret is never written back', async () => {
  const { core, run, bash, cwd, questions } = await toolBench()
  await core.secrets.set('TOKEN', KEY)
  await run('bash', { command: `echo ${KEY}` })
  expect(questions).toMatchObject([{ subject: `echo ${KEY}`, notes: [{ key: 'tools.notes.holdsSecret' }] }])

  writeFiles(cwd, { '.env': `KEY=${KEY}` })
  const write = (path: string, content: string) => run('write_file', { path, content }, { allowed: ['files'] })
  expect((await write('report.md', 'The name is [redacted].')).isError).toBeFalsy()
  const { text } = await bash('cat .env')
  expect(text).toBe('KEY=[redacted]')
  for (const result of [await write('copy.env', text), await bash(`echo '${text}' > copy.env`)]) {
    expect(result).toMatchObject({ isError: true, text: expect.stringContaining('stands for a secret') })
  }
  expect(existsSync(join(cwd, 'copy.env'))).toBe(false)
})

test('a key in the keychain reaches neither the model through an attachment, nor a backup', async () => {
  const { core, api, chats, chatId, say, sent, world, model } = await testChat({ keychain })
  await openCore(world, { keychain }).core.secrets.providerKeys(model.url).set('other', KEY)
  const attachment = await chats.attach({ chatId, name: '.env', bytes: Buffer.from(`PORT=80\nKEY=${KEY}`) })
  await chats.run({ chatId, text: 'Check it', attachmentIds: [attachment.id] })
  expect(sent()).toContain('KEY=[redacted]')
  expect(sent()).not.toContain(KEY)

  await say(`My heron key is ${KEY}`)
  await chats.search({ query: 'heron' })
  const edit = core.db.prepare("INSERT INTO file_edits VALUES (?, ?, '.env', ?, 0, NULL, ?)")
  for (const text of [KEY, 'harmless']) edit.run(text.slice(0, 2), chatId, Date.now(), gzipSync(text))
  const { file, hasLockedKeys } = await api.system.backup({ file: 'saved.zip' })
  expect([hasLockedKeys, openCore(world).core.secrets.hasLockedKeys()]).toEqual([false, true])
  const other = await restored(file)
  // The search index keeps only the end of a word that starts like the one before it.
  expect(databaseBytes(other.home)).not.toContain(KEY.slice(8))
  const copy = openCore(other)
  expect(copy.core.db.prepare('SELECT id FROM file_edits').pluck().all()).toEqual(['ha'])
  expect(await copy.api.chats.search({ query: 'heron' })).toMatchObject([{ excerpt: { after: ' key is [redacted]' } }])
})

test('a keychain that comes and goes is reported as it is, and can be given up', async () => {
  const world = await testWorld()
  const start = (state: KeychainState) => openCore(world, { keychain: { ...keychain, state } })
  const [closed, open, absent] = [start('closed'), start('open'), start('absent')]
  await closed.core.secrets.set('EARLY', KEY)
  expect(await closed.api.settings.secrets()).toMatchObject({ storage: 'file' })
  expect(await open.api.settings.secrets()).toMatchObject({ storage: 'keychain', unencrypted: 1 })
  await open.core.secrets.set('EARLY', KEY)
  expect(await open.api.settings.secrets()).toMatchObject({ unencrypted: 0 })

  await expect(absent.core.secrets.get('EARLY')).rejects.toThrow('enter the key again')
  await expect(closed.core.secrets.set('LATE', KEY)).rejects.toThrow('locked or not running')
  const config = JSON.stringify({ notes: { command: 'x', env: { API_KEY: 'pasted-while-locked' } } })
  await expect(closed.api.tools.addMcpServers({ agentId: 'default', config })).rejects.toThrow('locked or not running')
  expect(await closed.api.agents.pending({})).toEqual([])
  rmSync(closed.core.home.secrets)
  await closed.core.secrets.set('LATE', KEY)
  expect(await closed.core.secrets.get('LATE')).toBe(KEY)
})

test.each([
  ['sessions', 'list'],
  ['backup', 'saved.zip'],
])('after 30 days, prentice %s leaves no byte of a deleted chat', async (...args) => {
  const { core, chats, chatId, say, world, home, cwd } = await testChat()
  await say(`The plan is zanzibarquokka. ${'Again zanzibarquokka. '.repeat(900)}`)
  await chats.create({ id: 'kept' })
  await chats.run({ chatId: 'kept', text: 'A heron' })
  await chats.search({ query: 'plan' })
  await chats.delete({ chatId })
  await core.chats.purgeExpired()
  core.db.prepare('UPDATE chats SET deleted_at = ? WHERE id = ?').run(Date.now() - 31 * DAY_MS, chatId)
  writeFiles(home, { 'prentice.db.format-4': 'zanzibarquokka' })
  utimesSync(join(home, 'prentice.db.format-4'), 0, 0)

  expect((await world.cli(args)).exitCode).toBe(0)
  const homes = args[0] === 'backup' ? [home, (await restored(join(cwd, 'saved.zip'))).home] : [home]
  expect(homes.filter((folder) => databaseBytes(folder).includes('barquokka'))).toEqual([])
  expect(await chats.search({ query: 'heron' })).toHaveLength(1)
})
