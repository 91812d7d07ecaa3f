import { expect, test, vi } from 'vitest'
import { testGate } from '../../testing/gate.ts'

test('no two agents show one name, and naming a copy is not announced as a change', async () => {
  const { agents, api, agentDir, approve, core, first } = await testGate()
  const committed = vi.fn()
  core.events.on('agents.committed', committed)
  const copy = await agents.duplicate({ name: 'Prentice' })
  await api.evidence.import(await api.evidence.previewImport({ source: agentDir }))
  await agents.create({ name: 'prentice' })
  const names = async () => (await agents.list()).map(({ name }) => name)
  expect(await names()).toEqual(['Prentice', 'Prentice 2', 'Prentice 3', 'prentice 4'])
  expect(committed.mock.calls.flatMap(([{ unreviewed }]) => unreviewed ?? [])).toEqual([])

  await approve(await agents.rollback({ agentId: copy.id, commit: first.commit }))
  expect(await names()).toEqual(['Prentice', 'Prentice (prentice-2)', 'Prentice 3', 'prentice 4'])
})

test('an agent in the trash goes by its name, there and wherever it is missed', async () => {
  const { agents, cli } = await testGate()
  const { id: agentId } = await agents.create({ name: 'Research' })
  await agents.rename({ agentId, name: 'Deep Reader' })
  const { id } = await agents.propose({ agentId, changes: [{ path: 'memory/a.md', content: 'Tea' }] })
  await agents.delete({ agentId })
  await expect(agents.proposal({ id })).rejects.toThrow('Deep Reader is in the trash')
  await expect(agents.files({ agentId })).rejects.toThrow('Deep Reader is in the trash')
  expect((await cli(['agent', 'restore'])).stdout).toMatch(/^research\.\d+ {2}Deep Reader {2}/)
  await cli(['agent', 'restore', agentId])
  expect((await agents.proposal({ id })).status).toBe('pending')
})
