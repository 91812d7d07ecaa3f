import { mock } from 'node:test'
import { createApp } from '../../src/main/app.ts'
import { call, select } from '../../src/testing/model-server.ts'
import type { World } from '../../src/testing/world.ts'
import type { Story } from './stories.ts'

const DAY_MS = 86_400_000

/** Lives through the story in the world's home, one lesson every other day until today. */
export async function stage({ env, model, cwd, userHome }: World, story: Story): Promise<void> {
  const { lessons, chat, locale, theme } = story
  env.PRENTICE_MODEL = 'local-model'
  env.LANG = `${locale.replace('-', '_')}.UTF-8`
  model.sideScript = () => '{"contradictions": []}'
  const today = Date.now()
  mock.timers.enable({ apis: ['Date'], now: today - 2 * lessons.length * DAY_MS })
  const app = createApp({ env, cwd, userHome })
  const { agents, chats, settings } = app.api
  async function openChat(title: string): Promise<string> {
    const { id } = await chats.create({})
    await chats.update({ chatId: id, title })
    return id
  }

  try {
    await settings.update({ theme })
    await agents.list()
    for (const { title, intent, changes } of lessons) {
      mock.timers.tick(DAY_MS)
      model.queue(select('update-agent'), call('update_agent', { intent, changes }), chat.proposed)
      await chats.run({ chatId: await openChat(title), text: intent })
      for (const { id, hash } of await agents.pending({})) await agents.apply({ id, hash, confirmHighRisk: true })
      mock.timers.tick(DAY_MS)
    }

    const chatId = await openChat(chat.title)
    model.queue(select('calculator'), call('calculate', { expression: chat.expression }), chat.answer)
    await chats.run({ chatId, text: chat.question })
    const proposal = { intent: chat.intent, impact: chat.impact, changes: [chat.change] }
    model.queue(select('update-agent'), call('update_agent', proposal), chat.proposed)
    await chats.run({ chatId, text: chat.wish })
    for (const { id } of await agents.pending({})) await agents.advise({ id })
  } finally {
    await app.close()
    mock.timers.reset()
  }
}
