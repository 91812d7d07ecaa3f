import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { conflictsOf, resolve } from '../../../shared/conflicts.ts'
import { testGate } from '../../../testing/gate.ts'
import { writeFiles } from '../../../testing/world.ts'

const path = 'memory/rules.md'
const rules = (...lines: string[]) => lines.map((line) => `- ${line}\n`).join('')

async function withRules(content = rules('Drink tea daily', 'Walk', 'Sleep early')) {
  const app = await testGate()
  await app.change({ path, content })
  /** Opens the proposal's file as an editor does, and gives the function that saves it. */
  async function openEditor(id: string) {
    const { after, base } = await app.agents.proposalFile({ id, path })
    return (edit: (text: string) => string) =>
      app.agents.editProposal({ id, changes: [{ path, content: edit(after!) }], bases: { [path]: base } })
  }
  async function keepCurrent(id: string) {
    const file = await app.agents.proposalFile({ id, path })
    return app.agents.editProposal({ id, changes: [resolve(file, [])], bases: { [path]: file.base } })
  }
  const reword = (old_text: string, new_text: string) => app.change({ path, old_text, new_text })
  const waiting = async () => (await app.agents.pending({}))[0]!
  return { ...app, openEditor, keepCurrent, reword, waiting }
}

test('a conflict over one rule leaves the rules added beside it, and what was declined can be brought back', async () => {
  const { agents, agentDir, approve, keepCurrent, onDisk, reword, waiting } = await withRules()
  writeFiles(agentDir, { [path]: rules('Read', 'Drink green tea daily', 'Swim', 'Walk', 'Sleep early') })
  await reword('tea daily', 'tea often')
  const { id } = await waiting()
  expect(conflictsOf(await agents.proposalFile({ id, path }))).toEqual([
    { current: rules('Drink tea often'), proposed: rules('Drink green tea daily') },
  ])
  await approve(await keepCurrent(id))
  expect(onDisk(path)).toBe(rules('Read', 'Drink tea often', 'Swim', 'Walk', 'Sleep early'))

  const [declined] = await agents.discarded({})
  await agents.recover(declined!)
  expect((await agents.proposalFile({ id: declined!.id, path })).merged).toContain('green tea')
})

test('a proposal declined in a conflict is rejected, for the model too, and can be brought back', async () => {
  const { agents, core, as, keepCurrent, reword } = await withRules()
  const { id } = await as('agent').propose({ chatId: 'c', changes: [{ path, old_text: 'tea', new_text: 'milk' }] })
  await reword('tea', 'coffee')
  expect((await keepCurrent(id)).status).toBe('rejected')
  const hear = vi.fn()
  core.agents.deliverOutcomes('c', hear)
  expect(hear.mock.calls[0]![0].text).toContain('was rejected')
  expect(await agents.discarded({})).toMatchObject([{ id }])
  expect(await agents.recover({ id })).toMatchObject({ status: 'pending', changes: [{ conflict: true }] })
})

test('an editor that is open on a disk edit keeps what is saved on disk meanwhile', async () => {
  const { agentDir, approve, onDisk, openEditor, waiting, expectClean } = await withRules()
  appendFileSync(join(agentDir, path), rules('Read'))
  const save = await openEditor((await waiting()).id)
  appendFileSync(join(agentDir, path), rules('Swim'))
  await approve(await save((text) => text.replace('Walk', 'Run')))
  expect(onDisk(path)).toBe(rules('Drink tea daily', 'Run', 'Sleep early', 'Read', 'Swim'))
  await expectClean()
})

test('where the editor and the disk changed one line, both versions wait', async () => {
  const { agents, agentDir, onDisk, openEditor, waiting } = await withRules()
  appendFileSync(join(agentDir, path), rules('Read'))
  const save = await openEditor((await waiting()).id)
  writeFiles(agentDir, { [path]: onDisk(path).replace('Read', 'Read poems') })
  await save((text) => text.replace('Read', 'Read novels'))
  const files = await Promise.all((await agents.pending({})).map(({ id }) => agents.proposalFile({ id, path })))
  expect(files.map(({ after }) => after!.split('\n').at(-2))).toEqual(['- Read novels', '- Read poems'])
})

test('an editor does not revert a change that was applied while it was open', async () => {
  const { approve, onDisk, openEditor, propose, reword } = await withRules()
  const { id } = await propose({ path, old_text: 'tea', new_text: 'milk' })
  const [save, saveOverSameLine] = [await openEditor(id), await openEditor(id)]
  await reword('early', 'late')
  expect((await saveOverSameLine((text) => text.replace('early', 'well'))).changes).toMatchObject([{ conflict: true }])
  await approve(await save((text) => text.replace('milk', 'oat milk')))
  expect(onDisk(path)).toBe(rules('Drink oat milk daily', 'Walk', 'Sleep late'))
})

test('an editor follows its disk edit when that is set aside', async () => {
  const { agentDir, approve, onDisk, openEditor, reword, waiting } = await withRules()
  appendFileSync(join(agentDir, path), rules('Read'))
  const { id } = await waiting()
  const save = await openEditor(id)
  await reword('tea', 'milk')
  expect(await waiting()).toMatchObject({ id, onDisk: false })
  await approve(await save((text) => text.replace('Read', 'Read poems')))
  expect(onDisk(path)).toBe(rules('Drink milk daily', 'Walk', 'Sleep early', 'Read poems'))
})

test.for(['applied', 'rejected'])('an edit of a proposal that was %s meanwhile becomes a new one', async (status) => {
  const { agents, approve, onDisk, openEditor, propose } = await withRules()
  const proposal = await propose({ path, old_text: 'tea', new_text: 'milk' })
  const save = await openEditor(proposal.id)
  await (status === 'applied' ? approve(proposal) : agents.reject(proposal))
  await approve(await save((text) => text.replace('milk', 'oat milk')))
  expect(onDisk(path)).toBe(rules('Drink oat milk daily', 'Walk', 'Sleep early'))
  expect((await agents.proposal(proposal)).status).toBe(status)
})

test('a change is undone exactly while an undo or a rollback of it stands', async () => {
  const { agents, approve, reword } = await withRules()
  const taught = await reword('tea', 'milk')
  const isUndone = async () => (await agents.proposal(taught)).undone
  const later = await reword('Walk', 'Run')
  const rollback = await approve(await agents.rollback({ commit: taught.baseCommit }))
  const since = await reword('early', 'late')
  expect(await isUndone()).toBe(true)
  await approve(await agents.undo({ commit: rollback.commit! }))
  expect(await isUndone()).toBe(false)
  await approve(await agents.undo({ commit: taught.commit! }))
  expect(await isUndone()).toBe(true)
  await approve(await agents.rollback({ commit: later.commit! }))
  expect(await isUndone()).toBe(false)
  await approve(await agents.rollback({ commit: since.commit! }))
  await reword('tea', 'water')
  expect(await isUndone()).toBe(true)
})

test.each(['current', 'proposed'] as const)(
  'a conflict in a binary file is settled by taking the %s side',
  async (side) => {
    const { agents, agentDir, approve, change, propose } = await testGate()
    const logo = (byte: number) => ({ path: 'logo.bin', content: Buffer.from([0, 255, byte]) })
    await change(logo(1))
    const { id } = await propose(logo(2), { path, content: rules('Walk') })
    const choose = () => agents.editProposal({ id, changes: [], sides: { 'logo.bin': side } })
    await expect(choose()).rejects.toThrow('no longer what was shown')
    await change(logo(3))
    await approve(await choose())
    expect(readFileSync(join(agentDir, 'logo.bin'))).toEqual(logo(side === 'current' ? 3 : 2).content)
    expect(readFileSync(join(agentDir, path), 'utf8')).toBe(rules('Walk'))
  },
)
