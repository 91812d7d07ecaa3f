// What every fixture home holds, since 0.1.0.
import type { Core } from '../../src/main/core/core.ts'
import type { Api } from '../../src/shared/contract/index.ts'
import { call, type ModelServer, select } from '../../src/testing/model-server.ts'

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
}

export async function writeBasics(core: Core, api: Api, model: ModelServer): Promise<void> {
  await writeSettings(api)
  await writeAgent(api)
  await writeChats(core, api, model)
}
