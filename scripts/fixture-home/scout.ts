// What fixture homes hold since 0.2.0. It belongs to a second agent, so that the first is the same in all of them.
import { join } from 'node:path'
import { zipSync } from 'fflate'
import type { Core } from '../../src/main/core/core.ts'
import type { Api } from '../../src/shared/contract/index.ts'
import { plainChat } from '../../src/testing/chat-exports.ts'
import { startMcpServer } from '../../src/testing/mcp-server.ts'
import { call, select } from '../../src/testing/model-server.ts'
import { skillText } from '../../src/testing/skill-files.ts'
import { type World, writeFiles } from '../../src/testing/world.ts'

const agentId = 'scout'
const NOTES = 'https://notes.example'
const PLUGIN = 'https://plugins.example/greeter.zip'
const PLUGIN_FILES = {
  '.claude-plugin/plugin.json': '{"name": "greeter"}',
  'commands/greet.md': 'Greet $1 by name.',
  'skills/wave/SKILL.md': skillText('wave'),
}

/** Answers at made-up addresses. Those go into commits and digests, where they could not be replaced afterwards. */
export async function startWeb(): Promise<{ fetch: typeof fetch; close(): void }> {
  const notes = await startMcpServer({ 'tools/list': () => ({ tools: [] }) }, { oauth: true })
  const { origin } = new URL(notes.url)
  const plugin = Object.entries(PLUGIN_FILES).map(([path, text]) => [path, Buffer.from(text)])
  return {
    close: notes.close,
    async fetch(input, init) {
      const { url } = new Request(input)
      if (url === PLUGIN) return new Response(zipSync(Object.fromEntries(plugin)))
      if (!url.startsWith(NOTES)) throw new Error(`Nothing answers at ${url}`)
      const response = await fetch(url.replace(NOTES, origin), init)
      const { status, headers } = response
      return new Response((await response.text()).replaceAll(origin, NOTES) || null, { status, headers })
    },
  }
}

async function applyPending({ agents }: Api): Promise<void> {
  for (const { id, hash } of await agents.pending({ agentId })) await agents.apply({ id, hash, confirmHighRisk: true })
}

async function writeSettings({ settings, tools, agents }: Api): Promise<void> {
  await settings.update({ maxOutputTokens: 4000, undoGigabytes: 2, undoDays: 3650 })
  await tools.setSearchService({ service: 'brave', key: 'a-made-up-search-key' })
  await settings.setSecret({ name: 'api', value: (await agents.createToken({ role: 'member' })).token })
  await agents.create({ name: 'Scout' })
  await agents.setEffort({ agentId, effort: 'low' })
}

async function writeExtensions(api: Api, web: typeof fetch): Promise<void> {
  const { previewId, plugins } = await api.skills.previewInstall({ agentId, source: PLUGIN })
  await api.skills.install({ previewId, paths: plugins.map(({ path }) => path) })
  await applyPending(api)
  await api.skills.setSwitch({ agentId, skill: 'greeter:wave', switch: 'pinned', on: true })

  const disk = { command: 'disk-server', env: { DISK_TOKEN: 'a-made-up-token' } }
  await api.tools.addMcpServers({ agentId, config: JSON.stringify({ disk, notes: { url: `${NOTES}/mcp` } }) })
  await applyPending(api)
  await web((await api.tools.startMcpSignIn({ agentId, name: 'notes' })).link)
  await api.tools.awaitMcpSignIn({ agentId, name: 'notes' })

  const changes = [
    { path: 'skills/count/SKILL.md', content: skillText('count') },
    { path: 'skills/count/index.ts', content: "export default [{ name: 'count_nests', execute: () => '7 nests' }]\n" },
  ]
  await api.agents.propose({ agentId, changes })
  await applyPending(api)
  const skill = { agentId, skill: 'count' }
  await api.skills.trust({ ...skill, hash: (await api.skills.reviewCode(skill)).hash })
}

async function writeRoutines(api: Api, { model }: World): Promise<void> {
  const when = 'schedule: 0 8 29 2 *\ntimezone: Asia/Shanghai\n'
  const changes = [
    { path: 'routines/tides.yaml', content: `prompt: Check the tides.\n${when}` },
    { path: 'routines/stretch.yaml', content: `remind: Stretch\n${when}` },
  ]
  await api.agents.propose({ agentId, changes })
  await applyPending(api)
  await api.routines.pause({ agentId, name: 'stretch' })
  const { hash = '' } = (await api.routines.list({ agentId })).find(({ name }) => name === 'tides') ?? {}
  model.queue('High tide is at noon.')
  const { id } = await api.routines.start({ agentId, name: 'tides', hash, attended: false })
  await api.routines.waitFor({ runId: id })
}

async function writeJob(core: Core, { chats }: Api, { model, cwd }: World): Promise<void> {
  const chatId = 'survey'
  writeFiles(cwd, { 'nests.txt': 'six\n' })
  await chats.create({ id: chatId, agentId, cwd })
  await chats.update({ chatId, title: 'Survey', private: true, effort: 'high' })
  const secret = await chats.attach({ chatId, name: 'keys.txt', bytes: Buffer.from('a made-up secret') })
  const stop = core.events.on('chats.turn', ({ turn: { question } }) => {
    if (question) void chats.answer({ chatId, questionId: question.id, answer: { choice: 'chat' } })
  })
  model.queue(
    call('update_todos', { todos: [{ content: 'Count nests', status: 'completed' }, { content: 'Write it up' }] }),
    call('task', { description: 'Counting', prompt: 'Count the nests.' }),
    'There are seven.',
    select('shell'),
    call('bash', { command: 'echo seven > nests.txt; echo Count twice > AGENTS.md' }),
    'Counted.',
    call('bash', { command: 'sleep 600', background: true }),
    'Watching.',
  )
  await chats.run({ chatId, text: 'Survey the marsh.', attachmentIds: [secret.id], attended: true })
  await chats.run({ chatId, text: 'Keep watch.', attended: true })
  stop()
}

async function writeLongChat({ chats }: Api, { model }: World): Promise<void> {
  const chatId = 'long'
  await chats.create({ id: chatId, agentId })
  await chats.run({ chatId, text: 'Hello' })
  await chats.run({ chatId, text: 'word '.repeat(5000) })
  model.queue(select('count'), 'I can count now.')
  await chats.run({ chatId, text: 'Learn to count.' })
}

async function writeImportedChat({ importing }: Api, { root }: World): Promise<void> {
  const chat = plainChat('owls', ['Do owls sleep?', 'By day.'])
  writeFiles(root, { 'conversations.json': JSON.stringify([chat]) })
  await importing.chats({ agentId, source: join(root, 'conversations.json') })
}

export async function writeScout(core: Core, api: Api, world: World, web: typeof fetch): Promise<void> {
  await writeSettings(api)
  await writeExtensions(api, web)
  await writeRoutines(api, world)
  await writeImportedChat(api, world)
  await writeLongChat(api, world)
  await writeJob(core, api, world)
}
