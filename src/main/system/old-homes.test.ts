import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { plainChat } from '../../testing/chat-exports.ts'
import { MADE_UP_ROOT, movePlaces } from '../../testing/fixture-home.ts'
import { call } from '../../testing/model-server.ts'
import { openCore, testApp, testWorld } from '../../testing/test-app.ts'
import { writeFiles } from '../../testing/world.ts'
import { packageRoot } from '../base/entries.ts'
import type { AppOptions } from '../core/options.ts'
import { storedBearer } from '../storage/api-tokens.ts'
import { type Database, openDatabase } from '../storage/database.ts'
import { unpack } from './unpack.ts'

// Each was written by the code of its release, and is never written again.
const FIXTURES = join(import.meta.dirname, 'fixtures')
const HOMES = readdirSync(FIXTURES).filter((name) => name.startsWith('home-'))

/** A home opens under another path, as on a new computer, unless it is to be upgraded `inPlace`. */
async function openHome(name: string, { inPlace, ...options }: AppOptions & { inPlace?: boolean } = {}) {
  const world = await testWorld()
  mkdirSync(world.home)
  await unpack(join(FIXTURES, name), world.home)
  if (inPlace)
    movePlaces(world.home, { [`${MADE_UP_ROOT}/prentice`]: packageRoot, [`${MADE_UP_ROOT}/`]: `${world.root}/` })
  return { ...world, ...openCore(world, options) }
}

describe.each(HOMES)('%s', (name) => {
  const file = join(FIXTURES, name)
  const opened = () => openHome(name)

  test('migrates to the tables of a new home, and keeps its settings and keys', async () => {
    const { core, api } = await opened()
    const schemaOf = (db: Database) => db.prepare('SELECT name, sql FROM sqlite_schema ORDER BY name').all()
    expect(core.db.pragma('integrity_check', { simple: true })).toBe('ok')
    expect(schemaOf(core.db)).toEqual(schemaOf(openDatabase(':memory:')))
    expect(await api.settings.get()).toMatchObject({ theme: 'dark', stepLimit: 20, defaultModel: { model: 'heron-1' } })
    expect(await core.secrets.get('notes')).toBe('a made-up secret')
    expect(await core.secrets.providerKeys('https://models.example/v1').get('custom')).toBe('a-made-up-key')
  })

  test('has its chats whole, and they go on', async () => {
    const { api, model } = await opened()
    const { chats } = api
    const chatId = 'birds'
    const listed = (await chats.list({})).chats.filter(({ agentId }) => agentId === 'default')
    expect(listed.map(({ title }) => title)).toEqual(['Birds', '记住我喝茶'])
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
    expect((await chats.lastRequest({ chatId }))?.json).toContain('And egrets?')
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
    expect(await restored.api.chats.list({})).toEqual(await (await opened()).api.chats.list({}))
  })
})

test('an edit that 0.1.0 stored can still be undone', async () => {
  const { api, home } = await openHome('home-0.1.0.zip')
  const { messages } = await api.chats.messages({ chatId: 'birds' })
  const [editId = ''] = messages.flatMap((one) => ('card' in one && one.card?.kind === 'file' && one.card.editId) || [])
  await api.tools.undoEdit({ editId })
  expect(readdirSync(join(home, 'workspaces/birds'))).toEqual([])
})

test('what the owner allowed, switched and put in the trash in 0.1.0 stays so', async () => {
  const { core, api, model } = await openHome('access-0.1.0.zip', { inPlace: true })
  const { agents, skills, tools, chats } = api
  const [agentId, chatId] = ['default', 'tides']
  expect(storedBearer(core.db, (await core.secrets.get('api'))!)).toEqual({ role: 'member' })
  expect(await tools.rules({ agentId })).toMatchObject([{ kind: 'commands', value: 'touch high' }])
  expect(await tools.chatGrants({ chatId })).toMatchObject([{ kind: 'commands', value: '...' }])
  expect(await tools.mcpServers({ agentId })).toMatchObject([{ secrets: [{ name: 'DISK_TOKEN', isSet: true }] }])
  expect(await skills.get({ skill: 'wave' })).toMatchObject({ pinned: true })
  expect(await skills.get({ skill: 'weather' })).toMatchObject({ status: 'disabled' })
  expect(await skills.sourceOf({ skill: 'wave' })).toBe('https://skills.example/wave.zip')
  expect(await api.evidence.checks({ agentId })).toMatchObject([{ name: 'greeting', check: { prompt: 'Hello' } }])
  expect(await agents.pending({})).toEqual([])

  const [trashed] = await agents.trash()
  expect(await agents.restore({ trashId: trashed!.trashId })).toMatchObject({ name: 'Deep Reader' })
  model.queue(call('count_nests'), ({ messages }) => messages.at(-1).content)
  expect((await chats.run({ chatId, text: 'Count them.' })).text).toBe('7 nests')
})

describe.each(HOMES.filter((name) => name !== 'home-0.1.0.zip'))('the second agent of %s', (name) => {
  const agentId = 'scout'

  test('has its settings, plugin, servers and sign-in', async () => {
    const authorizations: unknown[] = []
    const fetch = async (input: string | URL | Request, init?: RequestInit) => {
      authorizations.push(new Request(input, init).headers.get('authorization'))
      return new Response(null, { status: 503 })
    }
    const { core, api, home, git } = await openHome(name, { fetch })
    expect(await api.settings.get()).toMatchObject({
      maxOutputTokens: 4000,
      undoDays: 3650,
      search: { service: 'brave' },
    })
    expect(await core.secrets.distinctiveValues()).toContain('a-made-up-search-key')
    expect(storedBearer(core.db, (await core.secrets.get('api'))!)).toEqual({ role: 'member' })
    expect(await api.agents.list()).toContainEqual(expect.objectContaining({ name: 'Scout', effort: 'low' }))
    expect(await git(['status', '--porcelain'], join(home, 'agents', agentId))).toBe('')
    expect(await api.skills.plugins({ agentId })).toMatchObject([
      { name: 'greeter', source: 'https://plugins.example/greeter.zip', parts: { commands: ['greet'] } },
    ])
    expect(await api.skills.get({ agentId, skill: 'greeter:wave' })).toMatchObject({ status: 'ready', pinned: true })
    expect(await api.tools.mcpServers({ agentId })).toMatchObject([
      { name: 'disk', secrets: [{ name: 'DISK_TOKEN', isSet: true }] },
      { name: 'notes', signIn: 'in' },
    ])
    await expect(api.tools.testMcpServer({ agentId, name: 'notes' })).rejects.toThrow('503')
    expect(authorizations[0]).toMatch(/^Bearer [\w-]{36}$/)
  })

  test('has its routines with their runs, and knows what it has imported', async () => {
    const { api, root } = await openHome(name)
    const [stretch, tides] = await api.routines.list({ agentId })
    expect(stretch).toMatchObject({ name: 'stretch', state: 'paused' })
    expect(tides).toMatchObject({ state: 'on', plan: { timezone: 'Asia/Shanghai' }, lastRun: { outcome: 'done' } })
    expect((await api.chats.messages({ chatId: tides!.lastRun!.chatId })).messages.at(-1)).toMatchObject({
      content: 'High tide is at noon.',
    })

    const source = join(root, 'conversations.json')
    writeFileSync(source, JSON.stringify([plainChat('owls', ['Do owls sleep?', 'By day.', 'Where?', 'In trees.'])]))
    expect(await api.importing.chats({ agentId, source })).toMatchObject({ added: 0, updated: 1 })
    const [hit] = await api.chats.search({ query: 'owls sleep' })
    expect((await api.chats.messages({ chatId: hit!.chatId })).messages).toHaveLength(4)
  })

  test('has a job with its todos, subagent and grants, whose changes to files are undone', async () => {
    const { core, api, cwd, model } = await openHome(name, { inPlace: true })
    const chatId = 'survey'
    expect(await api.chats.get({ chatId })).toMatchObject({
      cwd,
      private: true,
      effort: 'high',
      todos: [{ content: 'Count nests', status: 'completed' }, { content: 'Write it up' }],
    })
    const { messages } = await api.chats.messages({ chatId })
    const [child = ''] = messages.flatMap((one) =>
      'card' in one && one.card?.kind === 'subagent' ? one.card.chatId : [],
    )
    expect(await api.chats.get({ chatId: child })).toMatchObject({ parentId: chatId })
    expect((await api.chats.messages({ chatId: child })).messages.at(-1)).toMatchObject({ content: 'There are seven.' })
    expect(await api.tools.chatGrants({ chatId })).toContainEqual(expect.objectContaining({ folder: cwd }))
    expect(core.secrets.hasRedactedFor(chatId)).toBe(true)

    writeFiles(cwd, { 'nests.txt': 'seven\n', 'AGENTS.md': 'Count twice\n' })
    const waiting = await api.checkpoints.waiting()
    expect(waiting).toMatchObject([{ chatId, byCommand: true, files: [{ name: 'AGENTS.md' }] }])
    expect(await api.checkpoints.undo({ turnId: waiting[0]!.id })).toMatchObject({ skipped: [] })
    expect([readdirSync(cwd), readFileSync(join(cwd, 'nests.txt'), 'utf8')]).toEqual([['nests.txt'], 'six\n'])

    await api.chats.run({ chatId, text: 'What is left?' })
    expect(JSON.stringify(model.requests.at(-1).messages.slice(-3))).toMatch(/job 1/i)
  })

  test('has a long chat that keeps its prefix, and a code skill that is still trusted', async () => {
    const { api, model } = await openHome(name, { inPlace: true })
    const chatId = 'long'
    const lastRequest = async () => JSON.parse((await api.chats.lastRequest({ chatId }))!.json)
    const before = await lastRequest()
    model.queue(call('use_tool', { name: 'count_nests' }), ({ messages }) => messages.at(-1).content)
    expect((await api.chats.run({ chatId, text: 'Count them.' })).text).toBe('7 nests')
    const after = await lastRequest()
    expect([after.tools, after.messages.slice(0, before.messages.length)]).toEqual([before.tools, before.messages])
  })
})
