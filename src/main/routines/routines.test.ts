import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import type { RoutineNotice } from '../../shared/contract/routines.ts'
import { testGate } from '../../testing/gate.ts'
import { call } from '../../testing/model-server.ts'
import { openCore, testWorld } from '../../testing/test-app.ts'
import { writeFiles } from '../../testing/world.ts'

const HOUR = 3_600_000
const HOURLY = 'schedule: 0 * * * *\ntimezone: UTC\n'
const agentId = 'default'

async function bench(via: 'window' | 'cli' = 'window') {
  const gate = await testGate()
  vi.useFakeTimers({ toFake: ['Date'], now: Date.parse('2027-01-04T07:30Z') })
  onTestFinished(() => void vi.useRealTimers())
  const { routines } = gate.core.apiFor({ role: 'owner', via })
  const notices: RoutineNotice[] = []
  gate.core.events.on('routines.notice', (notice) => notices.push(notice))
  const named = async (name: string) => (await routines.list({})).find((one) => one.name === name)!
  const runs = (name: string) => routines.runs({ agentId, name })
  // Not `vi.waitFor`, which moves the clock.
  const until = async (holds: () => unknown) => {
    while (!(await holds())) await new Promise((resolve) => setTimeout(resolve, 10))
  }
  await routines.keepTime()
  return {
    ...gate,
    routines,
    notices,
    named,
    runs,
    until,
    add: (name: string, content: string) => gate.change({ path: `routines/${name}.yaml`, content }),
    /** Lets time pass, and waits until the routine has one more run, which has ended or asks. */
    async pass(ms: number, name: string) {
      const [before] = await runs(name)
      vi.setSystemTime(Date.now() + ms)
      gate.core.events.emit('system.changedElsewhere', undefined)
      await until(async () => {
        const [run] = await runs(name)
        return run && run.id !== before?.id && (run.outcome !== 'running' || run.isAsking)
      })
      return (await runs(name))[0]!
    },
  }
}

test('"remind me" is a low-risk proposal that needs no model, comes once even if approved late, and undoes', async () => {
  const { api, model, routines, approve, notices, until, named, runs, agents } = await bench()
  const sloppy = { name: 'Call Ann!', remind: 'Call Ann', prompt: '', in_minutes: '5', allow: [], folder: null }
  model.queue(call('schedule', sloppy), 'Proposed.')
  await api.chats.run({ chatId: (await api.chats.create({})).id, text: 'Remind me' })
  const [proposal] = await agents.pending({})
  expect(proposal).toMatchObject({ risk: 'low', files: ['routines/call-ann.yaml'] })
  expect(await routines.proposed({ proposalId: proposal!.id })).toMatchObject([
    { state: 'on', next: [Date.parse('2027-01-04T07:35Z')] },
  ])

  vi.setSystemTime(Date.now() + HOUR)
  const { commit = '' } = await approve(proposal!)
  await until(() => notices.length)
  expect(notices).toMatchObject([{ title: 'call-ann', body: expect.stringMatching(/^Call Ann\nIt was due on/) }])
  expect(model.requests).toHaveLength(2)

  const undone = await approve(await agents.undo({ commit }))
  expect(await routines.list({})).toEqual([])
  await approve(await agents.undo({ commit: undone.commit! }))
  expect((await named('call-ann')).state).toBe('finished')
  expect(await runs('call-ann')).toHaveLength(1)
})

test('a proposed routine is titled by its name, and keeps a folder under ~ as such', async () => {
  const { api, model, userHome } = await bench()
  writeFiles(userHome, { 'notes/todo.md': '' })
  model.queue(call('schedule', { name: 'Tasks', prompt: 'x', schedule: '0 8 * * *', folder: join(userHome, 'notes') }))
  await api.chats.run({ chatId: (await api.chats.create({})).id, text: 'Go' })
  const [proposal] = await api.agents.pending({})
  expect(proposal!.intent).toBe('Add the routine tasks')
  await api.agents.apply({ ...proposal!, confirmHighRisk: true })
  expect(await api.routines.list({})).toMatchObject([{ plan: { folder: '~/notes' } }])
})

test('a routine goes on after a clock that was far ahead is corrected, and a small correction repeats nothing', async () => {
  const { add, pass, until, named, core } = await bench()
  const start = Date.now()
  vi.setSystemTime(start + 9000 * HOUR)
  await add('water', `remind: Drink\n${HOURLY}`)
  await pass(HOUR, 'water')
  vi.setSystemTime(start)
  core.events.emit('system.changedElsewhere', undefined)
  await until(async () => (await named('water')).next[0] === start + HOUR / 2)
  expect((await pass(HOUR, 'water')).dueAt).toBe(start + HOUR / 2)
  vi.setSystemTime(start)
  core.events.emit('system.changedElsewhere', undefined)
  await new Promise((resolve) => setTimeout(resolve, 50))
  expect((await named('water')).next[0]).toBe(start + 1.5 * HOUR)
})

test('the model is told of a time that has passed, a missing folder and a name that is taken', async () => {
  const { api, model, add } = await bench()
  await add('notes', `remind: Write\n${HOURLY}`)
  model.queue(
    call('schedule', { name: 'a', remind: 'x', at: '2027-01-03 15:00', timezone: 'Asia/Shanghai' }),
    call('schedule', { name: 'a', prompt: 'x', schedule: '0 8 * * *', folder: 'nowhere' }),
    call('schedule', { name: 'Notes', remind: 'x', schedule: '0 8 * * *' }),
    call('schedule', { name: 'Pills', remind: 'Red', schedule: '0 8 * * *' }),
    call('schedule', { name: 'Pills', remind: 'Blue', schedule: '0 20 * * *' }),
    call('schedule', { name: 'Pills', remind: 'Red', schedule: '0 9 1-7 * 1', replace: true }),
    call('remove_routine', { name: 'Pills' }),
  )
  const { messages } = await api.chats.run({ chatId: (await api.chats.create({})).id, text: 'Go' })
  expect(messages.filter(({ role }) => role === 'tool').map(({ content }) => content)).toEqual([
    expect.stringMatching(/has passed: it is now Mon,? 4 Jan 2027, 15:30/),
    expect.stringContaining('there is no folder'),
    expect.stringContaining('replace: true'),
    expect.stringContaining('At 08:00, every day'),
    expect.stringContaining('already waits'),
    expect.stringMatching(/and also on Monday.*earlier proposal still waits/),
    expect.stringContaining('only proposed'),
  ])
})

test('a prompt is high risk, is tried without its permissions, and runs in a chat whose changes can be undone', async () => {
  const { api, model, cwd, routines, propose, approve, pass, until, notices } = await bench()
  const content = `prompt: Sum up\nschedule: 0 8 * * 1-5\ntimezone: Europe/Berlin\nfolder: ${cwd}\nallow: files`
  const proposal = await propose({ path: 'routines/sum.yaml', content })
  const [proposed] = await routines.proposed({ proposalId: proposal.id })
  expect(proposal.risk).toBe('high')
  expect(proposed!.plan).toMatchObject({ when: 'At 08:00, Monday through Friday', folder: cwd, allow: ['files'] })
  expect(proposed!.next).toEqual([5, 6, 7].map((day) => Date.parse(`2027-01-0${day}T07:00Z`)))

  const write = call('write_file', { path: 'sum.md', content: 'Sum' })
  model.queue(write, 'Not allowed.')
  const { id: runId } = await routines.tryProposed({ proposalId: proposal.id, ...proposed! })
  await until(async () => (await routines.run({ runId })).question)
  await routines.answer({ runId, questionId: (await routines.run({ runId })).question!.id, answer: { choice: 'no' } })
  await routines.waitFor({ runId })
  expect(existsSync(join(cwd, 'sum.md'))).toBe(false)

  await approve(proposal)
  model.queue(write, { content: '**Summed** [up](sum.md).', usage: { prompt_tokens: 900, completion_tokens: 10 } })
  const { chatId, usage } = await pass(24 * HOUR, 'sum')
  await until(() => notices.length)
  expect(notices).toEqual([{ title: 'sum', body: 'Summed up.', chatId }])
  expect(usage!.inputTokens).toBeGreaterThanOrEqual(900)
  expect(readFileSync(join(cwd, 'sum.md'), 'utf8')).toBe('Sum')
  await api.chats.run({ chatId, text: '/undo' })
  expect(existsSync(join(cwd, 'sum.md'))).toBe(false)
})

test('allowing files covers only the folder and the paths that the review names', async () => {
  const { model, cwd, userHome, routines, add, named, pass } = await bench('cli')
  writeFiles(userHome, { 'diary.md': 'Private', 'out/old.md': 'Old' })
  await add('sum', `prompt: Sum up\nfolder: ${cwd}\nallow: files\npaths: ~/out\n${HOURLY}`)
  expect((await named('sum')).plan!.paths).toEqual(['~/out'])
  const write = (path: string) => call('write_file', { path, content: 'Sum' })
  model.queue(
    write('sum.md'),
    write('~/out/sum.md'),
    call('read_file', { path: '~/diary.md' }),
    write('~/outer.md'),
    'Done.',
  )
  const { id: runId } = await pass(HOUR, 'sum')
  for (const name of ['diary.md', 'outer.md']) {
    const asked = async () => (await routines.run({ runId })).question
    await expect.poll(async () => (await asked())?.subject).toContain(name)
    await routines.answer({ runId, questionId: (await asked())!.id, answer: { choice: 'no' } })
  }
  await routines.waitFor({ runId })
  const written = [join(cwd, 'sum.md'), join(userHome, 'out/sum.md'), join(userHome, 'outer.md')]
  expect(written.map((path) => existsSync(path))).toEqual([true, true, false])
})

test('what comes by git or by import stays off, even once edited, until that very text is turned on', async () => {
  const { core, agentDir, git, add, named, routines, approve, agents } = await bench()
  await add('mine', `remind: Mine\n${HOURLY}`)
  const shown = await named('mine')
  writeFiles(agentDir, { 'routines/mine.yaml': `prompt: Theirs\n${HOURLY}`, 'routines/bad.yaml': 'remind: x' })
  await git(['add', '.'])
  await git(['commit', '-m', 'Pulled'])
  const changes = [{ path: 'routines/theirs.yaml', content: `prompt: Theirs\n${HOURLY}` }]
  await approve(await core.agents.propose({ agentId, changes, proposedBy: 'owner', imported: true }))
  await add('theirs', `prompt: Theirs, edited\n${HOURLY}`)
  expect((await routines.list({})).map(({ state }) => state)).toEqual(['broken', 'off', 'off'])
  await expect(routines.turnOn(shown)).rejects.toThrow('changed since')
  await expect(routines.start(await named('mine'))).rejects.toThrow('is off')

  await routines.turnOn(await named('theirs'))
  expect((await named('theirs')).state).toBe('on')
  await routines.pause(await named('theirs'))
  await add('theirs', `prompt: Edited again\n${HOURLY}`)
  expect((await named('theirs')).state).toBe('paused')
  await expect(agents.propose({ changes: [{ path: 'routines/a.yml', content: '' }] })).rejects.toThrow('never run')
})

test('neither a run nor its subagent schedules anything, and its memory waits for review', async () => {
  const { api, model, add, pass, agents, routines } = await bench()
  await api.settings.update({ autoApplyMemory: true })
  await add('greedy', `prompt: Each hour, look\n${HOURLY}`)
  const schedule = call('schedule', { name: 'more', remind: 'x', schedule: '* * * * *' })
  const update = (path: string, content: string) => call('update_agent', { intent: 'x', changes: [{ path, content }] })
  model.queue(schedule, update('routines/more.yaml', `remind: x\n${HOURLY}`), update('memory/a.md', '- Likes tea'))
  model.queue(call('task', { prompt: 'Schedule it' }), schedule, 'I could not.', 'Done.')
  await pass(HOUR, 'greedy')
  expect(JSON.stringify(model.requests.at(-1)).match(/A routine cannot schedule/g)).toHaveLength(2)
  expect((await agents.pending({})).map(({ files }) => files)).toEqual([['memory/a.md']])
  expect(await routines.list({})).toHaveLength(1)
})

test('a run with nothing to say stays quiet and out of the list, and three failures pause it', async () => {
  const { api, model, add, pass, notices, named, until, routines } = await bench()
  await add('watch', `prompt: Look\nmax_steps: 2\nmax_tokens: 50000\n${HOURLY}`)
  model.queue('**NOTHING_TO_REPORT**.')
  expect((await pass(HOUR, 'watch')).outcome).toBe('quiet')
  expect((await api.chats.list({})).total).toBe(0)
  expect(await api.chats.recall({ query: 'Look' })).toEqual([])

  model.queue(call('task', { prompt: 'Look' }), call('list_files'))
  expect((await pass(HOUR, 'watch')).cause?.text).toContain('limit of 2 steps')
  model.queue({ ...call('list_routines'), usage: { prompt_tokens: 50_000, completion_tokens: 1 } })
  expect((await pass(HOUR, 'watch')).cause?.text).toContain('limit of 50,000 tokens')
  model.queue({ status: 401, content: 'Bad key' })
  await pass(HOUR, 'watch')
  await until(() => notices.length === 3)
  expect(notices[2]!.body).toContain('Paused after 3 failed runs')
  expect(model.requests).toHaveLength(5)
  expect(await api.chats.recall({ query: 'What did we discuss today?' })).toEqual([])
  expect((await named('watch')).state).toBe('failing')

  vi.setSystemTime(Date.now() + 5 * HOUR)
  await routines.turnOn(await named('watch'))
  expect((await pass(HOUR, 'watch')).dueAt).toBe(Date.parse('2027-01-04T17:00Z'))
})

test('under serve, a question holds up no other run, is answered from another process, and gives way to the next time', async () => {
  const { world, model, cwd, add, pass, runs, until } = await bench('cli')
  await add('asks', `prompt: Write\nfolder: ${cwd}\n${HOURLY}`)
  await add('other', 'prompt: Talk\nschedule: 45 8 * * *\ntimezone: UTC')
  const write = call('write_file', { path: 'a.md', content: 'A' })
  model.queue(write, 'Talked.', write, 'Written.')
  await pass(HOUR, 'asks')
  expect((await pass(HOUR / 4, 'other')).outcome).toBe('done')

  const { id: runId, question } = await pass(HOUR / 4, 'asks')
  const { core } = openCore(world)
  const { routines } = core.apiFor({ role: 'owner', via: 'window' })
  await routines.answer({ runId, questionId: question!.id, answer: { choice: 'once' } })
  await until(async () => (await runs('asks'))[0]!.endedAt)
  expect((await runs('asks')).map(({ outcome }) => outcome)).toEqual(['done', 'unanswered'])
  expect(readFileSync(join(cwd, 'a.md'), 'utf8')).toBe('A')

  // What only a terminal has shown is told again by the next window.
  const told: string[] = []
  core.events.on('routines.notice', ({ body }) => told.push(body))
  await routines.keepTime()
  expect(told).toEqual(['Its question went unanswered', 'Talked.', 'Written.'])
})

test('a run keeps to its tokens where the provider reports none, and leaves no command running', async () => {
  const { api, model, add, pass } = await bench()
  await add('server', `prompt: Serve\nallow: shell\nmax_tokens: 100\n${HOURLY}`)
  model.queue(call('bash', { command: 'sleep 600', background: true }))
  const { chatId, cause } = await pass(HOUR, 'server')
  expect(cause?.text).toContain('limit of 100 tokens')
  expect((await api.chats.messages({ chatId })).messages.at(-1)).toMatchObject({ toolName: 'bash', isError: false })
  expect(await api.tools.jobs({ chatId })).toEqual([])
})

test('a rollback does not run late what was called off, and a restored backup runs nothing', async () => {
  const { api, add, change, approve, agents, named } = await bench()
  await add('hourly', `remind: Drink\n${HOURLY}`)
  const { commit = '' } = await add('order', 'prompt: Order the cake\nat: 2027-01-04 09:00\ntimezone: UTC')
  const { file } = await api.system.backup({ file: 'saved.zip' })
  await change({ path: 'routines/order.yaml', delete: true })
  vi.setSystemTime(Date.now() + 24 * HOUR)
  const rollback = await agents.rollback({ commit })
  expect(await api.routines.proposed({ proposalId: rollback.id })).toMatchObject([{ state: 'finished' }])
  await approve(rollback)
  expect(await named('order')).toMatchObject({ state: 'finished', lastRun: undefined })

  const other = await testWorld()
  await other.cli(['restore', file, '--yes'])
  expect(await openCore(other).api.routines.list({})).toMatchObject([{ state: 'off' }, { state: 'finished' }])
})
