import { mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { openCore, testApp, testWorld } from '../../testing/test-app.ts'
import { type Database, openDatabase } from '../storage/database.ts'
import { unpack } from './unpack.ts'

// Each was written by scripts/write-fixture-home.ts of its release, and is never written again.
const FIXTURES = join(import.meta.dirname, 'fixtures')

describe.each(readdirSync(FIXTURES))('%s', (name) => {
  const file = join(FIXTURES, name)

  async function opened() {
    const world = await testWorld()
    mkdirSync(world.home)
    await unpack(file, world.home)
    return { ...world, ...openCore(world) }
  }

  test('migrates to the tables of a new home, and keeps its settings and keys', async () => {
    const { core, api } = await opened()
    const schemaOf = (db: Database) => db.prepare('SELECT name, sql FROM sqlite_schema ORDER BY name').all()
    expect(schemaOf(core.db)).toEqual(schemaOf(openDatabase(':memory:')))
    expect(await api.settings.get()).toMatchObject({ theme: 'dark', stepLimit: 20, defaultModel: { model: 'heron-1' } })
    expect(await core.secrets.get('notes')).toBe('a made-up secret')
    expect(await core.secrets.providerKeys('https://models.example/v1').get('custom')).toBe('a-made-up-key')
  })

  test('has its chats whole, and they go on', async () => {
    const { api, model } = await opened()
    const { chats } = api
    const chatId = 'birds'
    expect((await chats.list({})).chats.map(({ title }) => title)).toEqual(['Birds', '记住我喝茶'])
    const chat = await chats.get({ chatId })
    expect(chat).toMatchObject({ pinned: true, draft: { text: 'What about cranes' }, totals: { inputTokens: 900 } })
    expect(readFileSync(join(chat.scratchDir, 'list.txt'), 'utf8')).toBe('heron')
    expect((await chats.messages({ chatId })).messages).toMatchObject([
      { content: 'List what I saw.', pinned: true, attachments: [{ kind: 'document' }, { kind: 'image' }] },
      { toolCalls: [{ name: 'select_skill' }] },
      { card: { kind: 'skill', name: 'files' } },
      { toolCalls: [{ name: 'write_file' }] },
      { toolName: 'write_file', isError: false },
      { content: 'I made a list.' },
      { content: 'And egrets?', branches: [expect.any(Number), expect.any(Number)] },
      { content: 'Egrets are white.', reasoning: 'Think of colour.' },
      { kind: 'summary', id: chat.summaryId },
    ])
    expect(await chats.search({ query: '苍鹭' })).toMatchObject([{ chatId, role: 'user' }])
    expect(await chats.search({ query: 'larger' })).toMatchObject([{ chatId, onOtherBranch: true }])
    expect((await chats.export({ chatId, format: 'json' })).text).toContain('Storks are larger.')

    expect((await chats.run({ chatId, text: 'And cranes?' })).ending).toEqual({ reason: 'done' })
    const sent = JSON.stringify(model.requests.at(-1))
    const parts = ['counted herons', '苍鹭: 12', 'data:image/png', 'Egrets are white', '"write_file"', 'in the marsh']
    expect(parts.filter((part) => !sent.includes(part))).toEqual([])
    expect(sent).not.toContain('I made a list.')
  })

  test('has its agent, whose pending change applies and whose history rolls back', async () => {
    const { core, api, git } = await opened()
    const { agents } = api
    const memory = async () => (await core.agents.current('default')).memory.map(({ text }) => text).join('')
    const { versions } = await agents.history({})
    expect(versions).toMatchObject([{ summary: 'Learn to name birds' }, { summary: 'Remember the marsh' }, {}, {}])
    expect(await api.skills.list({})).toContainEqual(expect.objectContaining({ name: 'birding', status: 'ready' }))

    const pending = await agents.pending({})
    expect(pending).toMatchObject([{ intent: 'Remember the tea', chatId: '教学' }])
    await agents.apply({ id: pending[0]!.id, hash: pending[0]!.hash })
    expect(await memory()).toMatch(/marsh.*tea/s)
    const { id, hash } = await agents.rollback({ commit: versions[2]!.commit })
    await agents.apply({ id, hash, confirmHighRisk: true })
    expect(await memory()).not.toMatch(/marsh|tea\b/)
    expect([await git(['fsck', '--strict']), await git(['status', '--porcelain'])]).toEqual(['', ''])
  })

  test('restores as a backup', async () => {
    const { api, world } = await testApp()
    await api.system.restore({ file })
    const restored = openCore(world)
    expect((await restored.core.agents.current('default')).config.name).toBe('Ada')
    expect((await restored.api.chats.list({})).total).toBe(2)
  })
})
