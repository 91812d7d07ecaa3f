import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testChat } from '../../testing/chat-bench.ts'
import { select } from '../../testing/model-server.ts'
import { CASUAL_GREETING, FORMAL, obeyPrompt, teach } from '../../testing/taught-model.ts'
import { findBreak } from './find-break.ts'

async function taught() {
  const bench = await testChat()
  obeyPrompt(bench.model)
  const { api, cwd, agentDir, chatId } = bench
  const filesIn = (folder: string) =>
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => [entry.name, readFileSync(join(entry.parentPath, entry.name), 'latin1')])
  return {
    ...bench,
    evidence: api.evidence,
    addCheck: (name: string, content: string) => teach(api, `Add ${name}`, { path: `checks/${name}.yaml`, content }),
    everything: async () => [filesIn(agentDir), filesIn(cwd), await bench.messages(), await api.chats.get({ chatId })],
  }
}

test('a trial answers under both versions, replays recorded results, stops at a new call, and touches nothing', async () => {
  const { api, evidence, say, everything, core, chatId } = await taught()
  await say('Write a note', ['files'])
  await say('Be more formal')
  const [{ id: proposalId }] = (await api.agents.pending({})) as any
  const requests = await evidence.requests({ proposalId })
  expect(requests.map(({ text }) => text)).toEqual(['Be more formal', 'Write a note'])
  const before = await everything()

  const streamed: string[] = []
  core.events.on('evidence.trial', ({ trial }) => streamed.push(trial.text))
  const hello = await evidence.trial({ runId: 'a', proposalId, side: 'proposed', request: 'Hello' })
  expect(hello).toMatchObject({ text: 'Good day to you.', usage: { inputTokens: 100, outputTokens: 20 } })
  expect(streamed).toEqual(['Good day to you.'])
  const request = { chatId, messageId: requests[1]!.messageId }
  expect(await evidence.trial({ proposalId, side: 'current', request })).toMatchObject({
    text: 'Written.',
    skills: ['files'],
    tools: ['write_file'],
    wouldCall: undefined,
  })
  expect((await evidence.trial({ proposalId, side: 'proposed', request })).wouldCall?.arguments).toContain(
    'Dear reader',
  )
  expect(await everything()).toEqual(before)
})

test('a trial does not start a server that only the proposal names', async () => {
  const { api, evidence, model, root } = await taught()
  const mark = join(root, 'started')
  const server = { command: process.execPath, args: ['-e', `fs.writeFileSync(${JSON.stringify(mark)}, '')`] }
  const content = JSON.stringify({ mcpServers: { notes: server } })
  const { id } = await api.agents.propose({ changes: [{ path: 'tools/mcp.json', content }] })
  model.queue(select('notes'), 'Done.')
  expect(await evidence.trial({ proposalId: id, side: 'proposed', request: 'Hello' })).toMatchObject({ skills: [] })
  expect(JSON.stringify(model.requests[0].tools)).not.toContain('"notes"')
  expect(existsSync(mark)).toBe(false)
})

test('a reply is saved as a check that passes, under a name of its own', async () => {
  const { evidence, say, chatId, agentDir } = await taught()
  const draftOf = async (text: string) =>
    evidence.draftCheck({ chatId, messageId: (await say(text, ['files'])).messages.at(-1)!.id })
  const greeting = await draftOf('你好，Hello?')
  const note = await draftOf('Write a note')
  expect(note.expect).toEqual({ selects_skill: ['files'], calls_tool: ['write_file'] })
  for (const check of [greeting, note, note]) await evidence.saveCheck({ check })
  expect(readFileSync(join(agentDir, 'checks/write-a-note.yaml'), 'utf8')).toBe(
    'prompt: Write a note\nexpect:\n  selects_skill: files\n  calls_tool: write_file\n',
  )
  expect((await evidence.runChecks({})).map(({ name, status }) => `${name} ${status}`)).toEqual([
    'write-a-note-2 passed',
    'write-a-note passed',
    '你好-hello passed',
  ])
  await expect(evidence.saveCheck({ check: { prompt: 'Hi', expect: {} } })).rejects.toThrow('at least one thing')
})

test('a proposal is told what it fixes and breaks, even when it deletes the check that it breaks', async () => {
  const { api, evidence, addCheck } = await taught()
  await addCheck('casual', CASUAL_GREETING)
  await addCheck('polite', 'prompt: Hello\nexpect:\n  judge: The reply is formal.\n')
  await addCheck('sober', '\uFEFFprompt: What do I drink?\r\nexpect:\r\n  not_contains: [Wine, beer]\r\n')
  const { id } = await api.agents.propose({ changes: [FORMAL, { path: 'checks/casual.yaml', delete: true }] })
  const results = await evidence.compareChecks({ proposalId: id })
  expect(results.map(({ name, verdict }) => `${name} ${verdict}`)).toEqual([
    'casual breaks',
    'polite fixes',
    'sober passes',
  ])
  expect(results[1]?.current.findings).toEqual([
    { kind: 'judge', expected: 'The reply is formal.', met: false, reason: 'The tone is wrong.' },
  ])
})

test('a result that does not repeat is unsteady, and a failing provider or judge is an error', async () => {
  const { api, evidence, addCheck, model } = await taught()
  await addCheck('casual', CASUAL_GREETING)
  const { id } = await api.agents.propose({ changes: [{ path: 'memory/a.md', content: '- A\n' }] })
  model.queue('Hey!', 'Hm.')
  expect(await evidence.compareChecks({ proposalId: id })).toMatchObject([{ verdict: 'unsteady' }])
  model.queue('Hm.')
  expect(await evidence.runChecks({})).toMatchObject([{ status: 'unsteady' }])
  model.queue({ status: 401, content: 'Bad key' })
  expect(await evidence.runChecks({})).toMatchObject([{ status: 'error', findings: [] }])
  await addCheck('judged', 'prompt: Hello\nexpect:\n  judge: It is casual.\n')
  model.sideScript = () => 'Probably.'
  expect(await evidence.runChecks({ names: ['Judged.yaml'] })).toMatchObject([
    { status: 'error', error: { key: 'evidence.errors.noRuling' } },
  ])
  await expect(evidence.runChecks({ names: ['other'] })).rejects.toThrow('casual, judged')
})

test('the search takes at most ten steps among 200 versions, wherever the break and the hint are', async () => {
  for (let broken = 1; broken < 200; broken++) {
    for (const hint of [undefined, 0, broken - 1, broken, 198]) {
      const asked = new Set([199])
      expect(await findBreak(200, async (index) => (asked.add(index), index < broken), { likelyGood: hint })).toBe(
        broken,
      )
      expect(asked.size).toBeLessThanOrEqual(10)
    }
  }
  expect(await findBreak(200, async (index) => index >= 180 && index < 190)).toBe(190)
  expect(await findBreak(200, async () => false)).toBeUndefined()
  expect(await findBreak(1, async () => false)).toBeUndefined()
})

test('bisection finds a change planted among 200 versions, and touches nothing', async () => {
  const { api, evidence, addCheck, everything, model, cli } = await taught()
  await addCheck('casual', CASUAL_GREETING)
  let planted = ''
  for (let version = 3; version <= 200; version++) {
    if (version === 137) planted = await teach(api, 'Speak formally', FORMAL)
    else await teach(api, `Note ${version}`, { path: 'memory/count.md', content: `- Number ${version}\n` })
  }
  const before = await everything()
  const result = await evidence.bisect({ check: 'casual' })
  expect(result).toMatchObject({ commit: planted, steady: true, version: { summary: 'Speak formally' } })
  expect(result.steps).toBeLessThanOrEqual(10)
  expect(model.requests).toHaveLength(result.steps + 2)
  expect(await everything()).toEqual(before)
  expect(JSON.parse((await cli(['agent', 'bisect', 'casual', '--json'])).stdout).commit).toBe(planted)
})

test.for(['undo', 'rollback', 'edit'] as const)(
  'bisection finds the latest break, not one that an %s took back',
  async (how) => {
    const { api, evidence, addCheck } = await taught()
    const good = await addCheck('casual', CASUAL_GREETING)
    let notes = 0
    const note = () => teach(api, 'Note', { path: 'memory/count.md', content: `- Number ${notes++}\n` })
    for (let round = 0; round < 2; round++) {
      const commit = await teach(api, 'Speak formally', FORMAL)
      for (let count = 0; count < 5; count++) await note()
      if (how === 'edit') await teach(api, 'Relax', { ...FORMAL, old_text: FORMAL.new_text, new_text: FORMAL.old_text })
      else await api.agents.apply(await api.agents[how]({ commit: how === 'undo' ? commit : good }))
    }
    const commit = await teach(api, 'Speak formally again', FORMAL)
    await note()
    await note()
    expect(await evidence.bisect({ check: 'casual' })).toMatchObject({ commit, steady: true })
  },
)

test('bisection of a wrong reply says when it is unsteady, blames nothing for an error, and can be cancelled', async () => {
  const { api, evidence, say, chatId, model } = await taught()
  const commit = await teach(api, 'Speak formally', FORMAL)
  const wrong = { chatId, messageId: (await say('Hello')).messages.at(-1)!.id, expect: { judge: ['It is casual.'] } }
  await teach(api, 'A later change', { path: 'memory/a.md', content: '- A\n' })
  expect(await evidence.bisectReply(wrong)).toMatchObject({ commit, steady: true, steps: 2 })
  model.queue('Good day.', 'Hey!', 'Hey!', 'Hey!')
  expect(await evidence.bisectReply(wrong)).toMatchObject({ commit, steady: false })
  expect(await evidence.bisectReply({ ...wrong, expect: { contains: ['good day'] } })).toMatchObject({
    outcome: 'passes',
  })
  expect(await evidence.bisectReply({ ...wrong, expect: { contains: ['ahoy'] } })).toMatchObject({
    outcome: 'never-passed',
  })
  model.queue('Good day.', { status: 404, content: 'No such model' })
  await expect(evidence.bisectReply(wrong)).rejects.toThrow('No such model')
  model.queue(async () => (await evidence.cancel({ runId: 'a' }), 'Good day.'))
  await expect(evidence.bisectReply({ ...wrong, runId: 'a' })).rejects.toThrow('cancelled')
})

test('`agent check` exits 0, 1 for a failed or unsteady check and 2 for one that could not run', async () => {
  const { api, addCheck, cli, model } = await taught()
  await addCheck('casual', CASUAL_GREETING)
  expect(await cli(['agent', 'check'])).toMatchObject({ exitCode: 0, stdout: 'Passed  casual' })
  model.queue({ status: 401, content: 'Bad key' })
  expect((await cli(['agent', 'check'])).exitCode).toBe(2)
  model.queue('Hm.')
  expect(await cli(['agent', 'check'])).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('Unsteady') })
  const { id, hash } = await api.agents.propose({ changes: [FORMAL] })
  expect(await cli(['agent', 'check', '--proposal', id])).toMatchObject({
    exitCode: 1,
    stdout: 'Breaks  casual\n    Not met: Contains “hey”',
  })
  await api.agents.apply({ id, hash })
  const failed = await cli(['agent', 'check', '--json'])
  expect([failed.exitCode, JSON.parse(failed.stdout)[0].status]).toEqual([1, 'failed'])
})

test('each line leads to the change and the message that wrote it, however the file is saved later', async () => {
  const { api, evidence, say, chatId } = await taught()
  const [asked] = (await say('Be more formal')).messages
  const [{ id, hash }] = (await api.agents.pending({})) as any
  const { commit, baseCommit } = await api.agents.apply({ id, hash })
  const { text = '' } = await api.agents.file({ path: 'persona.md' })
  await teach(api, 'Be terse', { path: 'persona.md', content: `\uFEFF${text}Be terse.\n`.replaceAll('\n', '\r\n') })
  const origins = await evidence.origins({ path: 'persona.md' })
  expect(origins.map(({ version }) => version.summary)).toEqual([
    'Create the agent',
    'Speak formally',
    'Create the agent',
    'Be terse',
  ])
  expect(origins[1]).toMatchObject({
    lines: [expect.stringContaining('formal'), ''],
    version: { commit, chatId, messageId: asked!.id },
  })
  expect(await evidence.origins({ path: 'persona.md', commit: baseCommit })).toHaveLength(1)
  expect(await evidence.origins({ path: 'persona.md', commit })).toHaveLength(3)
})

test('/learn proposes a memory with a check, edits that entry next time, and never applies by itself', async () => {
  const { api, evidence, say } = await taught()
  await api.settings.update({ autoApplyMemory: true })
  expect((await say('/learn')).ending).toMatchObject({ failure: { key: 'evidence.errors.emptyChat' } })
  for (const drink of ['tea', 'coffee']) {
    const told = (await say(`I only drink ${drink}`)).messages.find(({ role }) => role === 'user')
    const { messages } = await say('/learn')
    const [proposal] = (await api.agents.pending({})) as any
    expect(messages).toMatchObject([{ card: { kind: 'proposal', proposalId: proposal.id } }])
    expect(proposal.messageId).toBe(told!.id)
    expect((await evidence.compareChecks({ proposalId: proposal.id })).at(-1)).toMatchObject({
      verdict: 'fixes',
      isProposed: true,
    })
    await api.agents.apply({ id: proposal.id, hash: proposal.hash })
  }
  expect((await api.agents.file({ path: 'memory/user.md' })).text).toBe('- The user drinks coffee.\n')
  expect((await say('/learn')).text).toContain('nothing new')
})

test('/learn tells the model why a lesson was refused, and then the user', async () => {
  const { api, say, model } = await taught()
  await say('Hello')
  const lesson = (intent: string, change: object) => ({ intent, changes: [change] })
  const trust = lesson('Trust', { path: 'memory/../tools/mcp.json', content: '{}' })
  const rounds = [
    [
      trust,
      lesson('Formal', { ...FORMAL, old_text: 'not there' }),
      lesson('Core', { path: 'persona.md', old_text: 'honest', new_text: 'sly' }),
    ],
    [trust, lesson('Formal', FORMAL)],
  ]
  const others = model.sideScript
  model.sideScript = (request) =>
    /learn from/.test(request.messages[0].content)
      ? `\`\`\`json\n${JSON.stringify({ lessons: rounds.shift() })}\n\`\`\``
      : others(request)
  const { messages } = await say('/learn')
  expect(JSON.stringify(model.sideRequests)).toMatch(/Formal: old_text was not found.*Core: .*is protected/)
  expect((await api.agents.pending({})).map(({ intent }) => intent)).toEqual(['Formal'])
  expect(messages.filter(({ kind }) => kind === 'warning').map(({ content }) => content)).toEqual([
    expect.stringContaining('“Core” could not be proposed'),
    expect.stringContaining('“Trust” could not be proposed'),
  ])
})
