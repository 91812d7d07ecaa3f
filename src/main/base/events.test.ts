import { readFileSync, renameSync, symlinkSync, unlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { testApp } from '../../testing/test-app.ts'
import { createEventBus } from './events.ts'

const logOf = (home: string) => readFileSync(join(home, 'logs/prentice.log'), 'utf8')
const throwing = () => {
  throw new Error('A faulty listener')
}

test.each([
  ['throws', throwing],
  ['rejects', async () => throwing()],
])('a listener that %s is logged, and costs no request, no change and no other listener', async (_how, listener) => {
  const { core, api, model, home } = await testApp()
  let heard = ''
  core.events.on('chats.delta', listener)
  core.events.on('agents.committed', listener)
  core.events.on('chats.delta', ({ delta }) => (heard += delta))

  model.queue('Hello there.')
  const { id: chatId } = await api.chats.create({})
  expect(await api.chats.run({ chatId, text: 'Hi' })).toMatchObject({ text: 'Hello there.' })
  expect([model.requests.length, heard]).toEqual([1, 'Hello there.'])

  const { id, hash } = await api.agents.propose({ intent: 'Tea', changes: [{ path: 'memory/a.md', content: 'Tea\n' }] })
  await api.agents.apply({ id, hash })
  expect(logOf(home)).toMatch(/chats\.delta failed: Error: A faulty listener.*agents\.committed failed/s)
})

test('a progress listener that throws causes no second request', async () => {
  const { core, model, home } = await testApp()
  model.queue('Hello there.')
  const tools = [{ name: 'select_skill', description: 'Selects.', parameters: { type: 'object' } }]
  const request = { system: 'Be brief.', messages: [{ role: 'user' as const, content: 'Hi' }], tools }
  const { message } = await (await core.models.get()).complete(request, { onProgress: throwing })
  expect([message.content, model.requests.length]).toEqual(['Hello there.', 1])
  expect(logOf(home)).toContain('A progress listener failed: Error: A faulty listener')
})

test('an event reaches those who listened when it began, and still do', () => {
  const events = createEventBus(() => {})
  const heard: string[] = []
  events.onAny(() => {
    heard.push('first')
    stopSecond()
    events.onAny(() => heard.push('late'))
  })
  const stopSecond = events.onAny(() => heard.push('second'))
  events.emit('agents.listChanged', {})
  expect(heard).toEqual(['first'])
})

test('the agents are still watched after a look that failed', async () => {
  const { core, api, home, agentDir } = await testApp({ watch: true })
  const { id, hash } = await api.agents.propose({ intent: 'Tea', changes: [{ path: 'memory/a.md', content: 'Tea\n' }] })
  await api.agents.apply({ id, hash })
  const agents = join(home, 'agents')
  const changed = vi.fn()
  renameSync(agents, `${agents}-away`)
  symlinkSync(agents, agents)
  await expect.poll(() => logOf(home), { timeout: 20_000 }).toContain('Watching the agents failed')
  unlinkSync(agents)
  renameSync(`${agents}-away`, agents)

  core.events.on('agents.proposalsChanged', changed)
  let edits = 0
  const edit = () => writeFileSync(join(agentDir, `memory/edit-${++edits}.md`), 'Coffee\n')
  await expect.poll(() => (edit(), changed), { timeout: 20_000, interval: 200 }).toHaveBeenCalled()
})
