import { appendFileSync, chmodSync, readdirSync, rmSync, symlinkSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { skillText, testGate } from '../../../testing/gate.ts'
import { writeFiles } from '../../../testing/world.ts'
import { MAX_FILE_BYTES } from '../limits.ts'

test('an edit on disk is not live until it is adopted, as it was shown', async () => {
  const { agents, agentDir, approve, current, first, as, expectClean } = await testGate()
  appendFileSync(join(agentDir, 'persona.md'), 'Rhyme.\n')
  const [shown] = await agents.pending({})
  expect(shown).toMatchObject({ kind: 'outside', onDisk: true, risk: 'medium' })
  expect((await current()).persona).toBe(first.persona)
  expect(await as('agent').pending({})).toEqual([])
  appendFileSync(join(agentDir, 'persona.md'), 'Shout.\n')
  await expect(approve(shown!)).rejects.toThrow('no longer what was shown')
  await approve(await agents.proposal(shown!))
  expect((await current()).persona).toContain('Rhyme.\nShout.')
  await expectClean()
})

test('a discard can be recovered', async () => {
  const { agents, agentDir, approve, onDisk, expectClean } = await testGate()
  writeFiles(agentDir, { 'skills/a/SKILL.md': skillText('a'), 'skills/a/.gitignore': '*' })
  rmSync(join(agentDir, 'principles.md'))
  for (const edit of await agents.pending({})) await agents.reject(edit)
  await expectClean()
  const skill = (await agents.discarded({})).find(({ files }) => files.length === 2)!
  await approve(await agents.recover(skill))
  expect(onDisk('skills/a/.gitignore')).toBe('*')
  await expectClean()
})

test('apply first sets aside the disk edits of the files that it touches', async () => {
  const { agents, agentDir, approve, propose, onDisk } = await testGate()
  const proposal = await propose({ path: 'persona.md', old_text: 'brief', new_text: 'warm' })
  appendFileSync(join(agentDir, 'persona.md'), 'Rhyme.\n')
  writeFiles(agentDir, { 'memory/a.md': 'untouched' })
  await agents.pending({})
  await approve(proposal)
  expect(onDisk('persona.md')).not.toContain('Rhyme')
  const pending = await agents.pending({})
  expect(pending.map(({ files, onDisk }) => [files[0], onDisk])).toEqual([
    ['memory/a.md', true],
    ['persona.md', false],
  ])
  await approve(pending[1]!)
  expect(onDisk('persona.md')).toMatch(/warm[^]*Rhyme/)
})

test('a link is neither adopted nor written through', async () => {
  const { agents, agentDir, cwd, approve, change, onDisk } = await testGate()
  symlinkSync(cwd, join(agentDir, 'memory'))
  await expect(approve((await agents.pending({}))[0]!)).rejects.toThrow('is a link')
  await change({ path: 'memory/a.md', content: 'Tea' })
  expect(readdirSync(cwd)).toEqual([])
  expect(onDisk('memory/a.md')).toBe('Tea')
})

test('sees edits of the same size and changes of mode in skills, but not litter', async () => {
  const { core, agentDir, change } = await testGate()
  await change(
    { path: 'skills/a/SKILL.md', content: skillText('a') },
    { path: 'skills/a/run.py', content: '1' },
    { path: 'skills/a/kept~', content: '1' },
  )
  writeFiles(agentDir, { 'skills/a/__pycache__/run.pyc': 'x', 'skills/.DS_Store': 'x' })
  expect(await core.agents.uncommittedSkillPaths('default')).toEqual([])
  writeFiles(agentDir, { 'skills/a/SKILL.md': skillText('b'), 'skills/a/kept~': '2', 'skills/b~/SKILL.md': 'x' })
  chmodSync(join(agentDir, 'skills/a/run.py'), 0o755)
  expect(await core.agents.uncommittedSkillPaths('default')).toEqual([
    'skills/a/SKILL.md',
    'skills/a/kept~',
    'skills/a/run.py',
    'skills/b~/SKILL.md',
  ])
})

test('a file too large to keep is shown, and never deleted', async () => {
  const { agents, agentDir, change } = await testGate()
  writeFiles(agentDir, { 'big.bin': '' })
  truncateSync(join(agentDir, 'big.bin'), MAX_FILE_BYTES + 1)
  await expect(agents.reject((await agents.pending({}))[0]!)).rejects.toThrow('larger than 50 MB')
  await expect(change({ path: 'big.bin', content: 'x' })).rejects.toThrow('larger than 50 MB')
  expect(readdirSync(agentDir)).toContain('big.bin')
})

test('a program that stays open hears of edits on disk', async () => {
  const { core, agentDir } = await testGate({ watch: true })
  const heard = vi.fn()
  core.events.on('agents.proposalsChanged', heard)
  await vi.waitFor(() => {
    appendFileSync(join(agentDir, 'persona.md'), 'More.\n')
    expect(heard).toHaveBeenCalled()
  }, 10_000)
})

test('what was rejected is kept for 90 days', async () => {
  const { agents, core, propose } = await testGate()
  const { id } = await agents.reject(await propose({ path: 'memory/a.md', content: 'Tea' }))
  const keptAfter = async (days: number) => {
    const decidedAt = new Date(Date.now() - days * 86_400_000).toISOString()
    core.db.prepare("UPDATE proposals SET record = json_set(record, '$.decidedAt', ?)").run(decidedAt)
    await agents.pending({})
    return [(await agents.discarded({})).length, core.db.prepare('SELECT count(*) FROM proposal_blobs').pluck().get()]
  }
  expect(await keptAfter(89)).toEqual([1, 1])
  expect(await keptAfter(91)).toEqual([0, 0])
  await expect(agents.recover({ id })).rejects.toThrow('no longer kept')
})
