// Writes the home that src/main/system/old-homes.test.ts opens. Run it once for each release that changes a format.
import { createWriteStream, readdirSync, readFileSync, statSync } from 'node:fs'
import { join, sep } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { ZipFile } from 'yazl'
import manifest from '../package.json' with { type: 'json' }
import type { Core } from '../src/main/core/core.ts'
import { createCore } from '../src/main/core/create-core.ts'
import { packageRoot } from '../src/main/base/entries.ts'
import { MANIFEST } from '../src/main/system/home-data.ts'
import type { Api } from '../src/shared/contract/index.ts'
import { call, type ModelServer, select } from '../src/testing/model-server.ts'
import { createWorld } from '../src/testing/world.ts'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

async function writeSettings({ settings, models }: Api): Promise<void> {
  await settings.update({ theme: 'dark', stepLimit: 20, recentMessages: 2, setupDone: true })
  await settings.setSecret({ name: 'notes', value: 'a made-up secret' })
  const { id } = await models.saveProvider({ baseUrl: 'https://models.example/v1', key: 'a-made-up-key' })
  await models.setDefault({ provider: id, model: 'heron-1' })
}

async function writeAgent({ agents }: Api): Promise<void> {
  const skill = '---\nname: birding\ndescription: Use for naming birds.\n---\n\nAsk for the colour first.\n'
  await agents.rename({ name: 'Ada' })
  for (const [intent, path, content] of [
    ['Remember the marsh', 'memory/places.md', 'The owner walks in the marsh.\n'],
    ['Learn to name birds', 'skills/birding/SKILL.md', skill],
  ] as const) {
    const { id, hash } = await agents.propose({ intent, changes: [{ path, content }] })
    await agents.apply({ id, hash, confirmHighRisk: true })
  }
}

async function writeChats(core: Core, { chats }: Api, model: ModelServer): Promise<void> {
  const chatId = 'birds'
  const attach = async (name: string, bytes: Buffer) => (await chats.attach({ chatId, name, bytes })).id
  await chats.create({ id: chatId })
  const attachmentIds = [
    await attach('count.txt', Buffer.from('苍鹭: 12')),
    await attach('pixel.png', Buffer.from(PIXEL, 'base64')),
  ]
  model.queue(select('files'), call('write_file', { path: 'list.txt', content: 'heron' }), 'I made a list.')
  const [request] = (await chats.run({ chatId, text: 'List what I saw.', attachmentIds })).messages
  await chats.pinMessage({ chatId, messageId: request?.id ?? 0, pinned: true })

  const usage = { prompt_tokens: 900, completion_tokens: 9 }
  model.queue('Storks are larger.', { content: 'Egrets are white.', reasoning: 'Think of colour.', usage })
  const [edited] = (await chats.run({ chatId, text: 'And storks?' })).messages
  const ended = new Promise((resolve) => core.events.on('chats.ended', resolve))
  await chats.edit({ chatId, messageId: edited?.id ?? 0, text: 'And egrets?' })
  await ended
  model.sideScript = () => 'The owner counted herons.'
  await chats.run({ chatId, text: '/compact' })
  await chats.saveDraft({ chatId, text: 'What about cranes' })
  await chats.update({ chatId, title: 'Birds', pinned: true })

  await chats.create({ id: '教学' })
  const changes = [{ path: 'memory/tea.md', content: 'The owner drinks tea.\n' }]
  model.queue(select('update-agent'), call('update_agent', { intent: 'Remember the tea', impact: 'Small', changes }))
  await chats.run({ chatId: '教学', text: '记住我喝茶' })
  await core.chats.hub.store.search.catchUp()
}

/** Puts made-up places in the stead of this machine's, wherever the database names one. */
function disguise({ db }: Core, places: Record<string, string>): void {
  const columns = db
    .prepare<[], { table: string; column: string }>(
      `SELECT tables.name AS "table", columns.name AS "column" FROM pragma_table_list AS tables,
       pragma_table_info(tables.name) AS columns WHERE tables.strict AND columns.type = 'TEXT'`,
    )
    .all()
  for (const { table, column } of columns) {
    const update = db.prepare(`UPDATE ${table} SET ${column} = replace(${column}, ?, ?) WHERE instr(${column}, ?)`)
    for (const [real, madeUp] of Object.entries(places)) update.run(real, madeUp, real)
  }
  db.exec('VACUUM')
}

/** With the manifest, the archive is a backup too. */
async function archive(home: string, file: string, banned: string[]): Promise<void> {
  const zip = new ZipFile()
  zip.addBuffer(Buffer.from(JSON.stringify({ format: MANIFEST.format })), MANIFEST.name)
  for (const path of readdirSync(home, { recursive: true, encoding: 'utf8' }).sort()) {
    const name = path.replaceAll(sep, '/')
    const stats = statSync(join(home, path))
    if (!stats.isFile() || /^(cache|locks|logs)\//.test(name)) continue
    const bytes = readFileSync(join(home, path))
    if (banned.some((place) => bytes.includes(place))) throw new Error(`${name} names a place on this machine`)
    zip.addBuffer(bytes, name, { mode: stats.mode })
  }
  zip.end()
  await pipeline(zip.outputStream, createWriteStream(file, { flags: 'wx' }))
}

const world = await createWorld()
try {
  const core = createCore({ userHome: world.userHome, env: world.env })
  const api = core.apiFor({ role: 'owner', via: 'library' })
  const places = {
    [world.root]: '/example',
    [packageRoot]: '/example/prentice',
    [world.model.url]: 'https://models.example/v1',
  }
  await writeSettings(api)
  await writeAgent(api)
  await writeChats(core, api, world.model)
  disguise(core, places)
  await core.close()
  const file = join(packageRoot, 'src/main/system/fixtures', `home-${manifest.version}.zip`)
  await archive(world.home, file, Object.keys(places))
  console.log(file)
} finally {
  world.destroy()
}
