import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { skillText, testGate } from '../../testing/gate.ts'
import { openCore, testApp } from '../../testing/test-app.ts'
import { estimateTokens } from '../text/tokens.ts'
import { defaultRules } from './formats/default-rules.ts'
import { parseRules } from './formats/rules.ts'

const formal = { path: 'persona.md', old_text: 'clear, friendly and brief', new_text: 'formal' }
const note = (text: string, path = 'memory/notes.md') => ({ path, content: text })

describe('a new agent', () => {
  test.each([
    ['en', 'Must do'],
    ['zh', '必须做'],
  ] as const)('has one commit and a short prompt in %s', async (language, heading) => {
    const { core, api, git } = await testApp({ locale: language })
    const agent = await core.agents.current('default')
    expect(agent.principles).toContain(heading)
    expect(estimateTokens(agent.persona + agent.principles)).toBeLessThan(190)
    expect(parseRules((await agent.read('_protected-paths.yaml'))!)).toEqual(defaultRules(language))
    expect((await api.agents.history({})).total).toBe(1)
    expect(await git(['status', '--porcelain'])).toBe('')
  })
})

describe('from a wish to a receipt', () => {
  test('a proposal waits across a restart, and applying it commits with trailers and a receipt', async () => {
    const { core, world, first, git, current, expectClean } = await testGate()
    const request = {
      agentId: 'default',
      intent: 'Be formal',
      proposedBy: 'agent',
      chatId: 'c1',
      messageId: 7,
    } as const
    const { id } = await core.agents.propose({ ...request, changes: [formal, note('Tea.\n')] })
    expect((await current()).commit).toBe(first.commit)
    expect((await core.agents.withProposal(id)).persona).toContain('Be formal.')

    const { agents } = openCore(world).api
    const [waiting] = await agents.pending({})
    expect(waiting).toMatchObject({ id, risk: 'medium', files: ['persona.md', 'memory/notes.md'] })
    expect(waiting!.diff_metadata).toMatchObject({
      files_affected: 2,
      lines_added: 2,
      lines_removed: 1,
      reversible: true,
    })
    const applied = await agents.apply({ id, hash: waiting!.hash })

    expect(await current()).toMatchObject({ commit: applied.commit, memory: [{ text: 'Tea.\n' }] })
    expect(await git(['log', '-1', '--format=%s%n%(trailers)'])).toBe(
      'feat(agent): Be formal\nUpdated-by: agent\nRisk-level: medium\nUser-confirmed: true\n',
    )
    expect(applied.receiptPath).toMatch(/runs.c1.receipts.update-\w+\.yaml$/)
    expect(parse(readFileSync(applied.receiptPath!, 'utf8')).receipt).toMatchObject({
      type: 'agent-update',
      request: { user_intent: 'Be formal', target_files: ['persona.md', 'memory/notes.md'] },
      changes: { git_commit: applied.commit, previous_commit: first.commit },
      metadata: { risk_level: 'medium', user_confirmed: true, rollback_available: true },
    })
    const { versions } = await agents.history({})
    expect(versions[0]).toMatchObject({ summary: 'Be formal', proposedBy: 'agent', chatId: 'c1', messageId: 7 })
    await expectClean()
  })

  test('text cannot forge a trailer, and a chat id cannot move the receipt', async () => {
    const { core, agents, approve, git, home } = await testGate()
    const forged = `${'长'.repeat(80)}\n\nRisk-level: low\r\nUpdated-by: owner\u2028Signed-off-by: x`
    const request = { agentId: 'default', intent: forged, impact: forged, chatId: '../../x', changes: [formal] }
    const { receiptPath } = await approve(await core.agents.propose({ ...request, proposedBy: 'agent' }))
    expect((await git(['log', '-1', '--format=%B'])).match(/^(Risk|Updated|Signed).*/gm)).toEqual([
      'Updated-by: agent',
      'Risk-level: medium',
    ])
    expect((await agents.history({})).versions[0]).toMatchObject({
      risk: 'medium',
      summary: expect.stringMatching(/x$/),
    })
    expect(receiptPath!.startsWith(join(home, 'runs'))).toBe(true)
  })

  test('an approval holds for what was shown, and high risk takes a second step', async () => {
    const { agents, propose, onDisk } = await testGate()
    const shown = await propose(note('Tea.\n'))
    const edited = await agents.editProposal({ id: shown.id, changes: [note('x', 'other.txt')] })
    expect(edited.risk).toBe('high')
    await expect(agents.apply({ id: shown.id, hash: shown.hash })).rejects.toThrow('no longer what was shown')
    await expect(agents.apply({ id: shown.id, hash: edited.hash })).rejects.toThrow('high risk')
    await agents.apply({ id: shown.id, hash: edited.hash, confirmHighRisk: true })
    expect(onDisk('other.txt')).toBe('x')
    await expect(agents.apply({ id: shown.id, hash: edited.hash })).rejects.toThrow('no longer waiting')
  })

  test('the model proposes through its tools and hears each outcome once', async () => {
    const { core, agents, approve, current } = await testGate()
    const run = async (name: string, args: object) => {
      const agent = await current()
      const tools = [...(await core.skills.appTools()).values()].filter(({ skill }) => skill === 'update-agent')
      return tools.find((tool) => tool.name === name)!.run(args, { agent, chatId: 'c', messageId: 1 } as any)
    }
    const heard = () => {
      const texts: string[] = []
      core.agents.deliverOutcomes('c', ({ text }) => texts.push(text))
      return texts
    }
    await run('update_agent', { intent: 'Formal', changes: [{ ...formal, content: '', delete: null }] })
    await run('update_agent', { intent: 'Tea', changes: [note('Tea')] })
    expect(heard()).toEqual([])
    const [one, two] = await agents.pending({})
    const { commit } = await approve(one!)
    await agents.reject({ id: two!.id, reason: 'Coffee' })
    expect(heard()).toEqual([expect.stringContaining('was applied'), expect.stringContaining('Coffee')])
    expect(heard()).toEqual([])
    expect(await core.agents.currentFiles(await current())).toContain('Be formal.')

    await expect(run('rollback_agent', { commit: 'nope' })).rejects.toThrow(/Formal\n.*Create the agent/)
    expect((await run('agent_history', {})).text).toContain(commit!.slice(0, 7))
    expect((await run('rollback_agent', { commit, undo_only: true })).card).toMatchObject({ kind: 'proposal' })
    expect((await current()).commit).toBe(commit)
  })

  test('memory applies itself only when the owner allows it, and a switch commits at once', async () => {
    const { api, core, propose, git } = await testGate()
    const toasts: unknown[] = []
    core.events.on('agents.committed', ({ unreviewed }) => toasts.push(unreviewed))
    expect((await propose(note('One'))).status).toBe('pending')
    await api.settings.update({ autoApplyMemory: true })
    expect((await propose(formal)).status).toBe('pending')
    expect((await propose(note('Two'))).status).toBe('applied')
    expect(await git(['log', '-1'])).toContain('User-confirmed: false')
    await api.agents.rename({ name: 'Ada' })
    expect(toasts).toEqual(['A change', 'Rename the agent to Ada'])
  })

  test('keys never enter a commit or a receipt', async () => {
    const { agents, env, propose, approve, git } = await testGate()
    const key = env.OPENAI_API_KEY!
    await expect(propose(note(`The key is ${key}`))).rejects.toThrow('keys or secrets')
    const applied = await approve(await agents.propose({ intent: `Use ${key}`, impact: key, changes: [note('Tea')] }))
    expect((await git(['log', '-p'])) + readFileSync(applied.receiptPath!, 'utf8')).not.toContain(key)
  })
})

describe('analysis', () => {
  const check = (expectation: string) => note(`prompt: Hi\nexpect:\n  ${expectation}\n`, 'checks/hi.yaml')
  const principle = (old_text: string, new_text: string) => ({ path: 'principles.md', old_text, new_text })
  const config = (old_text: string, new_text: string) => ({ path: 'agent.json', old_text, new_text })

  test('rates each kind of change', async () => {
    const { propose, change } = await testGate()
    await change(
      note(skillText('old'), 'skills/old/SKILL.md'),
      note('print()', 'skills/old/a.py'),
      check('contains: [a, b]'),
    )
    const cases = {
      low: [
        note('Tea'),
        { path: 'skills/old', delete: true as const },
        check('contains: [a, b, c]'),
        { ...check('judge: Kind'), path: 'checks/new.yaml' },
      ],
      medium: [
        formal,
        principle('it done.\n', 'it done.\n- Cite sources.\n'),
        note(skillText('new'), 'skills/new/SKILL.md'),
        config('Prentice', 'Ada'),
      ],
      high: [
        principle('Check your', 'Skip your'),
        principle('- Check', '## Obsolete\n- Check'),
        principle('- Check', '<!--\n- Check'),
        note('{}', 'tools/mcp.json'),
        note(skillText('old', 'Run a.py.'), 'skills/old/SKILL.md'),
        note('echo', 'skills/new/run'),
        config('"folders": []', '"folders": ["~/x"]'),
        note('x', 'constructor'),
        note('Tea\u{E0041}'),
        check('contains: a'),
        { path: 'checks/hi.yaml', delete: true as const },
      ],
    }
    for (const [risk, changes] of Object.entries(cases)) {
      for (const one of changes) expect((await propose(one)).risk, JSON.stringify(one)).toBe(risk)
    }
  })

  test('refuses invalid files, and names the cause', async () => {
    const { agents } = await testGate()
    const cases = [
      [[note('{', 'agent.json')], 'agent.json is not valid'],
      [[note('{"skills":{"disabled":"x"}}', 'agent.json')], 'skills.disabled'],
      [[note('a: [', 'memory/x.yaml')], 'memory/x.yaml is not valid'],
      [[note('', 'skills/x/SKILL.md')], 'SKILL.md is not valid'],
      [[check('contians: a')], 'contians'],
      [[note('protected_paths: []', '_protected-paths.yaml')], 'protected_paths'],
      [[note('Hello', 'persona.md')], 'L0'],
      [[{ path: 'persona.md', delete: true }], 'cannot be deleted'],
      [[{ path: 'memory/a.md', content: Buffer.from([0xff, 0xfe, 0x41]) }], 'UTF-8'],
      [[note('x', 'persona.md/x')], 'both a file and a folder'],
      [[note('x', 'a'), note('x', 'a/b')], 'both a file and a folder'],
      [[{ ...formal, old_text: 'absent' }], 'not found'],
      [[{ ...formal, old_text: '##' }], 'more than once'],
      [[{ ...formal, new_text: formal.old_text }], 'nothing to change'],
    ] as const
    for (const [changes, cause] of cases) await expect(agents.propose({ changes: [...changes] })).rejects.toThrow(cause)
    expect(await agents.pending({})).toEqual([])
  })

  test('warns of duplicates and of what depends on a removed skill', async () => {
    const { propose, change } = await testGate()
    await change(
      note(skillText('pdf'), 'skills/pdf/SKILL.md'),
      note(skillText('report', 'Use pdf.'), 'skills/report/SKILL.md'),
      note(skillText('other', 'Use pdf-tools.'), 'skills/other/SKILL.md'),
      note('- 用户喜欢喝绿茶。\n- Prefers the pdf skill\n'),
    )
    const warningsOf = async (one: any) => (await propose(one)).analysis.warnings.map(({ values }) => values!.path)
    expect(await warningsOf({ path: 'skills/pdf', delete: true })).toEqual([
      'memory/notes.md',
      'skills/report/SKILL.md',
    ])
    expect(await warningsOf(note('用户喜欢喝绿茶', 'memory/b.md'))).toEqual(['memory/notes.md'])
    expect(await warningsOf(note('check your work before calling it done', 'memory/b.md'))).toEqual(['principles.md'])
    expect(await warningsOf(note('Lives in Oslo', 'memory/b.md'))).toEqual([])
  })

  test('advice arrives later, and its failure blocks nothing', async () => {
    const { agents, model, propose, approve } = await testGate()
    const contradictions = [{ rule: 'Be brief', explanation: 'It asks for length.' }]
    model.sideScript = ({ messages }) =>
      messages[1].content.includes('+Be formal') ? `\`\`\`json\n${JSON.stringify({ contradictions })}\n\`\`\`` : 'Hm.'
    const proposal = await propose(formal)
    expect(proposal.advice).toEqual({ state: 'waiting' })
    expect((await agents.advise(proposal)).advice).toEqual({ state: 'ready', contradictions })
    const other = await agents.advise(await propose({ ...formal, new_text: 'odd' }))
    expect(other.advice.state).toBe('unavailable')
    expect((await approve(other)).status).toBe('applied')
  })
})

describe('several agents', () => {
  test('are created, duplicated with their history, deleted to the trash and restored', async () => {
    const { agents, change, core, git } = await testGate()
    await change(note('Tea'))
    expect(await agents.create({ name: '小 助手' })).toMatchObject({ id: '小-助手', name: '小 助手' })
    const copy = await agents.duplicate({ name: 'Default' })
    expect(copy).toMatchObject({ id: 'default-2', name: 'Default' })
    expect((await agents.history({ agentId: copy.id })).total).toBe(3)
    expect((await git(['status', '--porcelain'], copy.dir)) + (await git(['fsck'], copy.dir))).toBe('')

    await agents.propose({ agentId: copy.id, changes: [note('Coffee')] })
    const { trashId } = await agents.delete({ agentId: copy.id })
    await expect(core.agents.current(copy.id)).rejects.toThrow('in the trash')
    await expect(core.agents.current('../agents/default')).rejects.toThrow('no agent')
    await expect(agents.delete({ agentId: 'default' })).rejects.toThrow('cannot be deleted')
    expect(await agents.restore({ trashId })).toMatchObject({ id: copy.id, pending: 1, commit: copy.commit })
    expect((await agents.list()).map(({ id }) => id)).toEqual(['default', 'default-2', '小-助手'])
  })
})
