import fc from 'fast-check'
import { expect, test } from 'vitest'
import { faultIn, openTestChat } from '../../../testing/chat-bench.ts'
import { extendsRequest, longChat, skillAt } from '../../../testing/long-chat.ts'
import { call, select } from '../../../testing/model-server.ts'
import { writeFiles } from '../../../testing/world.ts'

type Chat = Awaited<ReturnType<typeof longChat>> & { present: Set<string>; gone: Set<string> }

/** Each does something before a turn. The second part is the reason for which it may rewrite the prefix, if any. */
const EVENTS: Record<string, [(chat: Chat, n: number) => unknown, string?]> = {
  talk: [() => {}],
  select: [({ model }, n) => model.queue(select(['files', 'shell', 'web', 'update-agent', 'calculator'][n % 5]!))],
  callUnselected: [({ model }) => model.queue(call('use_tool', { name: 'search_files', arguments: {} }))],
  clippedResult: [({ model }) => model.queue(call('read_file', { path: 'big.txt' }))],
  use: [({ say }) => say('/use git-release')],
  start: [({ say }, n) => say(`/errand job ${n}`)],
  newSkill: [
    ({ cwd, present }, n) => (writeFiles(cwd, skillAt(`new-${n}`, 'New.')), present.add(`The new-${n} skill`)),
  ],
  editSkill: [
    async ({ cwd, say, present }, n) => {
      await say('/use notes')
      writeFiles(cwd, skillAt('notes', `Edition ${n}${'.'.repeat(n)}`))
      for (const text of present) if (text.startsWith('Edition')) present.delete(text)
      present.add(`Edition ${n}`)
    },
  ],
  remember: [
    ({ commit, present }, n) => (
      present.add(`Fact ${n}.`), commit('memory/a.md', (old = '') => `${old}- Fact ${n}.\n`)
    ),
  ],
  steer: [
    ({ model, chats, chatId }, n) =>
      model.queue(async () => {
        await chats.send({ chatId, text: `And ${n}`, attended: false })
        return select('calculator')
      }),
  ],
  todos: [({ model }, n) => model.queue(call('update_todos', { todos: [{ content: `Do ${n}`, status: 'pending' }] }))],
  delegate: [({ model }, n) => model.queue(call('task', { prompt: `Errand ${n}` }), 'Reported.')],
  projectRule: [
    ({ cwd, present }, n) => (writeFiles(cwd, { [`.claude/rules/${n}.md`]: `Rule ${n}.` }), present.add(`Rule ${n}.`)),
  ],
  anotherProcess: [async ({ world }) => (await openTestChat(world)).say('From the terminal')],
  forget: [
    ({ commit, present, gone }, n) => {
      for (const text of present) if (text.startsWith('Fact')) gone.add(text)
      for (const text of gone) present.delete(text)
      return commit('memory/a.md', () => `- Other ${n}\n`)
    },
    'taken-back',
  ],
  persona: [
    ({ commit, present }, n) => (present.add(`Manner ${n}.`), commit('persona.md', (old) => `${old}\nManner ${n}.\n`)),
    'agent',
  ],
  drop: [({ say }) => say('/drop files'), 'unloaded'],
  compact: [({ say }) => say('/compact'), 'compaction'],
  model: [
    async ({ chats, chatId, core }, n) =>
      chats.update({ chatId, model: { ...core.models.defaultRef()!, model: `m${n}` } }),
    'model',
  ],
}

test('each request of a long chat extends the last, but for the listed reasons, and tells how things are', async () => {
  const events = fc.array(fc.constantFrom(...Object.keys(EVENTS)), { minLength: 14, maxLength: 14 })
  const property = fc.asyncProperty(fc.noBias(events), async (names) => {
    const files = {
      ...skillAt('errand', 'Do $ARGUMENTS'),
      ...skillAt('notes', 'Note.'),
      'big.txt': `${'词'.repeat(200)}\n`.repeat(200),
    }
    const chat: Chat = { ...(await longChat({ files })), present: new Set(), gone: new Set() }
    const ownRequests = () =>
      chat.model.requests.filter(({ messages }) => !messages[0].content.includes('are a subagent'))
    for (const [n, name] of names.entries()) {
      const [happen, reason] = EVENTS[name]!
      const start = ownRequests().length
      await happen(chat, n)
      const { ending, messages } = await chat.say(`Turn ${n}`)
      const requests = ownRequests()
      const moved = requests.slice(start).filter((request, at) => !extendsRequest(requests[start + at - 1], request))
      const misses = messages.flatMap((message) => (message.role === 'assistant' && message.cacheMiss) || [])
      expect([name, ending.reason, misses]).toEqual([name, 'done', moved.map(() => reason)])
      const failed = messages.filter((message) => message.role === 'tool' && message.isError)
      if (name === 'todos' || name === 'delegate') expect(failed).toEqual([])
      expect([...chat.present].filter((text) => !chat.sent().includes(text))).toEqual([])
      expect([...chat.gone].filter((text) => chat.sent().includes(text))).toEqual([])
    }
    expect(chat.model.requests.map(faultIn).filter(Boolean)).toEqual([])
  })
  await fc.assert(property, { seed: 16, numRuns: 8, endOnFailure: true })
})
