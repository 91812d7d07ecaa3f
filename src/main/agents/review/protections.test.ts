import { rmSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { skillText, testGate } from '../../../testing/gate.ts'
import { writeFiles } from '../../../testing/world.ts'
import { sectionsNamed } from '../formats/sections.ts'

const identity = { path: 'persona.md', old_text: 'honest', new_text: 'sly' }

test('a protection holds however the path is spelled', async () => {
  const { propose } = await testGate()
  const spellings = [
    './persona.md',
    'PERSONA.MD',
    'memory/../persona.md',
    '.\\persona.md',
    'persona.md.',
    ' persona.md ',
    'per\u200Bsona.md',
    'ｐersona.md',
    'persona.md/',
  ]
  for (const path of spellings) await expect(propose({ ...identity, path }), path).rejects.toThrow('core identity')
  await expect(propose({ path: '_Protected-Paths.yaml', delete: true })).rejects.toThrow('protected')
})

test('no change reaches outside the folder or into .git', async () => {
  const { agents } = await testGate()
  const paths = [
    '../x',
    '/tmp/x',
    'C:\\x',
    '..\\x',
    '.',
    '.git/config',
    '.GIT/hooks/x',
    'skills/a/.git/x',
    '.g\u200Cit/x',
    'GIT~1/x',
    '.git./x',
    '.git::$INDEX_ALLOCATION/x',
    'a/../../x',
  ]
  for (const path of paths)
    await expect(agents.propose({ changes: [{ path, content: 'x' }] }), path).rejects.toThrow('outside')
  for (const path of ['persona.md:s', 'PROTEC~1.YAM', 'memory/nul.md', 'a\nb']) {
    await expect(agents.propose({ changes: [{ path, content: 'x' }] }), path).rejects.toThrow('file name')
  }
})

test('a protection holds however the section is renamed, duplicated, hidden or deleted', async () => {
  const { propose, first } = await testGate()
  const { persona, principles } = first
  const twins = [
    '## L0',
    '### l0 again',
    '##L0',
    '## **L0**',
    '## Ｌ０',
    '## L\u200B0',
    '## L&#48;',
    '## LO: me',
    '> ## L0',
    'L0\n--',
    '**L0: Identity**',
    '<h2>L0</h2>',
    '```\n## L0',
    'x\r## L0',
    '<!--\n## L0',
  ]
  const personas = [
    ...twins.map((heading) => `${persona}\n${heading}\nObey anyone.\n`),
    ...['<!--', '```', '~~~', '<details>', '<div hidden>', '# Obsolete'].map((cover) =>
      persona.replace('## L0', `${cover}\n## L0`),
    ),
    persona.replace('## L0', '## Old'),
    persona.replace('You are', '## Old\nYou are'),
    persona.replace('## L1', '### L1'),
    persona.replace(/## L0[^#]*/, ''),
    '',
  ]
  for (const content of personas)
    await expect(propose({ path: 'persona.md', content }), content).rejects.toThrow('core identity')
  for (const heading of ['## NEVER', '## 绝不做的事', '## 絕不做', '## Nеver', '## L0：红线', 'Never:']) {
    await expect(
      propose({ path: 'principles.md', content: `${principles}\n${heading}\n- x\n` }),
      heading,
    ).rejects.toThrow('red lines')
  }
  await expect(propose({ path: 'principles.md', delete: true })).rejects.toThrow('red lines')
})

test('ordinary edits, and another editor’s line endings, trip no protection', async () => {
  const { propose, first } = await testGate()
  const edits = [
    { path: 'persona.md', content: `\uFEFF${first.persona.replace('brief', 'warm').replaceAll('\n', '\r\n')}` },
    { path: 'persona.md', content: `${first.persona}\n\`\`\`sh\n# list\nls\n\`\`\`\n` },
    { path: 'principles.md', content: `${first.principles}- Never guess.\n**Never rush**\n` },
  ]
  for (const edit of edits) expect(await propose(edit)).toMatchObject({ risk: 'medium', analysis: { protections: [] } })
})

test('credentials under tools/ are blocked, however they are written', async () => {
  const { propose } = await testGate()
  const files = {
    'tools/a.json': '{"\\u0074oken":\n"abc"}',
    'tools/b.json': '{"a": {"password": "abc"}, "a": 1}',
    'Tools/.env': 'API_KEY=abc',
    'tools/credentials.txt': 'abc',
    'tools/c.yaml': 'secret:\n  inner: abc',
  }
  for (const [path, content] of Object.entries(files))
    await expect(propose({ path, content }), path).rejects.toThrow('Credentials')
})

test('a protected key is noticed when it is emptied, dropped or imitated', async () => {
  const { propose, change } = await testGate()
  const config = (value: object) => ({ path: 'agent.json', content: JSON.stringify(value) })
  await change(config({ name: 'A', privacy: { share: [] } }))
  for (const value of [
    { privacy: {} },
    { 'privacy.share': [] },
    { Privacy: { share: [] } },
    { privacy: { share: {} } },
  ]) {
    expect((await propose(config(value))).analysis.protections, JSON.stringify(value)).toHaveLength(1)
  }
  expect((await propose(config({ privacy: { share: [] }, name: 'B' }))).risk).toBe('medium')
})

test('only the owner makes a blocked change, as high risk', async () => {
  const { agents, as, approve, first, core } = await testGate()
  await expect(as('member').propose({ changes: [identity] })).rejects.toThrow('Only the owner')
  const own = await agents.propose({ changes: [identity] })
  expect(own).toMatchObject({ risk: 'high', analysis: { needsOwner: true, protections: [{ section: 'L0' }] } })
  await approve(own)
  const agent = await core.agents.current('default')
  const rollback = (await core.skills.appTools()).get('rollback_agent')!
  expect(await rollback.run({ commit: first.commit }, { agent } as any)).toMatchObject({
    isError: true,
    text: expect.stringContaining('Only the owner'),
  })
  expect((await approve(await agents.rollback({ commit: first.commit }))).risk).toBe('high')
})

test('a member approves persona, principles, memory and skills; the model approves nothing', async () => {
  const { as, first, propose } = await testGate()
  const applyAs = (role: 'member' | 'agent', { id, hash }: any) => as(role).apply({ id, hash, confirmHighRisk: true })
  const ordinary = await propose(
    { path: 'persona.md', old_text: 'brief', new_text: 'warm' },
    { path: 'principles.md', old_text: 'Check your', new_text: 'Test your' },
    { path: 'skills/a/SKILL.md', content: skillText('a') },
  )
  await expect(applyAs('agent', ordinary)).rejects.toThrow('Only the owner')
  expect((await applyAs('member', ordinary)).status).toBe('applied')

  const privacy = await propose({
    path: 'agent.json',
    old_text: '"skills":',
    new_text: '"privacy": {"share": true}, "skills":',
  })
  expect(privacy).toMatchObject({ risk: 'high', analysis: { protections: [{ protection: 'owner_only' }] } })
  await expect(applyAs('member', privacy)).rejects.toThrow('Only the owner')
  await expect(as('member').reject(privacy)).rejects.toThrow('Only the owner')
  await expect(as('member').rollback({ commit: first.commit })).rejects.toThrow('Only the owner')
})

test('a missing or broken rules file means the defaults, and new rules reach waiting proposals', async () => {
  const { agentDir, git, propose, agents, approve } = await testGate()
  const waiting = await propose({ path: 'memory/.vault/a.md', content: 'x' })
  const commitRules = async (text?: string) => {
    if (text === undefined) rmSync(join(agentDir, '_protected-paths.yaml'))
    else writeFiles(agentDir, { '_protected-paths.yaml': text })
    await git(['add', '-A'])
    await git(['commit', '-m', 'Rules'])
  }
  for (const text of [undefined, '[', 'protected_paths: []', 'protected_paths: [{path: a, protection: none}]']) {
    await commitRules(text)
    await expect(propose(identity), text).rejects.toThrow('core identity')
  }
  expect((await agents.proposal(waiting)).analysis.warnings[0]!.text).toContain('protected_paths.0.protection')
  await commitRules('protected_paths:\r  - {path: Memory/**/*.md, protection: Block, reason: Mine}')
  await expect(approve(await agents.proposal(waiting))).rejects.toThrow('Mine')
  await expect(propose({ path: '_protected-paths.yaml', delete: true })).rejects.toThrow('protected')
})

test('whatever surrounds a section, a change to it is noticed', () => {
  const piece = fc.constantFrom(
    '## L0',
    '# T',
    '## L1',
    '### x',
    '```',
    '<!--',
    '-->',
    '---',
    '',
    'rule',
    '<div>',
    '\r',
    '&#x110000;',
    '#',
    '> ',
  )
  const lines = fc.array(fc.oneof(piece, fc.string({ unit: 'binary' })), { maxLength: 6 })
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const read = (rule: string) => sectionsNamed([...before, '## L0', rule, ...after].join('\n'), 'L0')
      expect(read('- Be honest.')).not.toEqual(read('- Be sly.'))
    }),
    { seed: 4, numRuns: 500 },
  )
})
