import { execFileSync } from 'node:child_process'
import { expect, onTestFinished, test, vi } from 'vitest'
import type { FileChange } from '../../../shared/contract/agents.ts'
import { openTestChat, testChat } from '../../../testing/chat-bench.ts'
import { call, select } from '../../../testing/model-server.ts'
import { VERSIONS_AT_A_TIME } from '../../agents/memory/origins.ts'

const agentId = 'default'
const filler = (count: number) =>
  Array.from({ length: count }, (_, at) => `- Invoice ${at} was paid by transfer.\n`).join('')

async function withMemory(window: number, files: Record<string, string>) {
  const chat = await testChat({ window })
  const { agents } = chat.api
  async function apply(...changes: FileChange[]) {
    const { id, hash } = await agents.propose({ agentId, changes })
    return agents.apply({ id, hash, confirmHighRisk: true })
  }
  await apply(...Object.entries(files).map(([name, content]) => ({ path: `memory/${name}`, content })))
  const facts = async (query = '') => (await agents.facts({ agentId, query })).facts
  return { ...chat, agents, apply, facts, system: (): string => chat.lastRequest().messages[0].content }
}

test('a large window holds hundreds of facts whole', async () => {
  const { say, system } = await withMemory(200_000, { 'bills.md': filler(600) })
  await say('Hello')
  expect(system()).toContain(filler(600).trim())
})

test('past the budget the pinned and the newest stay, and others go with the message, which never changes', async () => {
  onTestFinished(() => void vi.unstubAllEnvs())
  const { say, system, apply, model, world, lastRequest, sent, agents, facts } = await withMemory(100_000, {
    'a.md': '- 📌 Is diabetic.\n- 养了一只叫米索的猫。\n# Ada\n- Her birthday is in June.\n',
    'bills.md': filler(10_000),
  })
  await apply({ path: 'memory/a.md', append: '- Allergic to peanuts.' })
  model.keepsTimes = true
  vi.stubEnv('TZ', 'America/St_Johns')
  await say('When is the birthday of Ada?')
  expect(system()).toMatch(/diabetic.*peanuts.*Invoice 9999/s)
  expect(system()).not.toMatch(/June|米索/)
  const first = lastRequest().messages
  expect(first[1].content).toMatch(
    /\[Sent \w{3} [\d-]{10} \d\d:\d\d -0[23]:30 America\/St_Johns\].*a\.md: Ada\n- Her birthday/s,
  )

  // Another process, in another time zone, with one more fact.
  vi.stubEnv('TZ', 'Asia/Tokyo')
  await apply({ path: 'memory/a.md', append: '- Her birthday cake is lemon.' })
  await (await openTestChat(world)).say('我的猫呢？And the June birthday?')
  expect(lastRequest().messages.slice(0, first.length)).toEqual(first)
  expect(lastRequest().messages.at(-1).content).toMatch(/\+09:00 Asia\/Tokyo\].*米索.*lemon/s)
  expect(sent().match(/is in June|lemon/g)).toHaveLength(2)

  await agents.changeFact({ agentId, fact: (await facts('june'))[0]!, change: { forget: true } })
  await say('Thanks')
  expect(sent()).not.toContain('is in June')
})

test('a fact has its date and chat, keeps them when pinned, and is edited and forgotten in place', async () => {
  const { say, model, agents, facts, chatId, cli } = await withMemory(100_000, {
    'me.md': '# Me\r\n\r\n* Lives in Oslo\r\n1. Drinks tea',
  })
  model.queue(
    select('update-agent'),
    call('update_agent', { intent: 'Cat', changes: [{ path: 'memory/ME.md', append: '- Has a cat', content: '' }] }),
  )
  await say('Remember my cat')
  await agents.apply((await agents.pending({ agentId }))[0]!)
  const [cat, tea, oslo] = await facts()
  expect([cat, tea, oslo]).toMatchObject([
    { text: 'Has a cat', version: { chatId } },
    { text: 'Drinks tea' },
    { heading: 'Me' },
  ])

  await cli(['agent', 'memory', 'OSLO', '--pin'])
  expect((await facts())[0]).toEqual({ ...oslo, pinned: true })
  await agents.changeFact({ agentId, fact: tea!, change: { text: 'Drinks\n$& coffee' } })
  const { commit } = await agents.changeFact({ agentId, fact: cat!, change: { forget: true } })
  const { text } = await agents.file({ agentId, path: 'memory/me.md' })
  expect(text?.replaceAll('\r', '')).toBe('# Me\n\n* 📌 Lives in Oslo\n1. Drinks $& coffee\n')
  await expect(agents.changeFact({ agentId, fact: tea!, change: { pinned: true } })).rejects.toThrow('has changed')
  expect((await cli(['agent', 'memory', 'in', '--forget'])).stderr).toContain('2 facts match')
  await agents.apply({ ...(await agents.undo({ agentId, commit })), confirmHighRisk: true })
  expect(await facts('cat')).toHaveLength(1)
})

test('a long history holds up no turn, and is dated piece by piece, across changes and processes', async () => {
  const { say, system, apply, facts, world, git, agentDir } = await withMemory(10_000, { 'z.md': '- Born in Oslo\n' })
  const [ref, head] = [(await git(['symbolic-ref', 'HEAD'])).trim(), (await git(['rev-parse', 'HEAD'])).trim()]
  const count = 3 * VERSIONS_AT_A_TIME + 1
  const commits = Array.from({ length: count }, (_, at) => {
    const text = filler(at + 1)
    const from = at === 0 ? `from ${head}\n` : ''
    return `commit ${ref}\ncommitter A <a@b.c> ${1.8e9 + at} +0000\ndata 0\n${from}M 100644 inline memory/bills.md\ndata ${text.length}\n${text}\n`
  })
  execFileSync('git', ['fast-import', '--quiet', '--depth=0'], { cwd: agentDir, input: commits.join('') })
  await git(['reset', '--hard'])
  await say('Hello')
  expect(system()).toContain(`Invoice ${count - 1} `)
  expect(system()).not.toContain('Oslo')
  expect(await facts('Oslo')).toMatchObject([{ version: undefined }])

  const { commit } = await apply({ path: 'memory/z.md', append: '- Has a cat' })
  const { stdout } = await world.cli(['agent', 'memory', '--json'])
  const listed: { text: string; version: { commit: string } }[] = JSON.parse(stdout)
  const history = (await git(['rev-list', `${commit}`])).split('\n')
  expect(listed.map(({ version }) => version.commit)).toEqual(history.slice(0, count + 2))
})

test.each([
  ['- Invoice 18 was paid by transfer.', 0],
  ['- 每天早上八点去公司旁边的健身房锻炼身体', 0],
  ['- invoice 1 was paid by transfer', 1],
])('%s gives %i duplicate warnings', async (append, count) => {
  const { agents } = await withMemory(100_000, { 'a.md': `${filler(2)}- 每天早上七点去公司旁边的健身房锻炼身体\n` })
  const { analysis } = await agents.propose({ agentId, changes: [{ path: 'memory/a.md', append }] })
  expect(analysis.warnings).toHaveLength(count)
})
