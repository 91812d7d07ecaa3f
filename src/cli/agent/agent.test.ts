import { expect, test } from 'vitest'
import { testGate } from '../../testing/gate.ts'

test('a change is shown, needs --yes without a terminal, and is rolled back', async () => {
  const { cli, propose, agents, first, current } = await testGate()
  const json = async (...args: string[]) => JSON.parse((await cli(['agent', ...args, '--json'])).stdout)
  const { id } = await propose({ path: 'memory/a.md', content: 'Tea\u001B[2K\n' })
  expect(await json('pending')).toMatchObject([{ id, intent: 'A change', risk: 'high', files: ['memory/a.md'] }])
  expect((await json('show', id.slice(0, 4))).diff_metadata).toMatchObject({ files_affected: 1, lines_added: 1 })

  const unconfirmed = await cli(['agent', 'apply', id])
  expect(unconfirmed).toMatchObject({ exitCode: 1, stdout: '', stderr: expect.stringContaining('+Tea‹U+001B›[2K') })
  expect(unconfirmed.stderr).toContain('--yes')
  expect((await cli(['agent', 'apply', id.slice(0, 3), '--yes'])).stderr).toContain('There is no change with the id')
  const { commit } = await json('apply', id.slice(0, 6), '--yes')
  expect(await json('history')).toMatchObject([{ commit, summary: 'A change', time: expect.any(String) }, {}])
  expect((await cli(['agent', 'history', '--limit', 'ten'])).stderr).toContain('Give a whole number from 1')

  expect((await cli(['agent', 'rollback', first.commit])).exitCode).toBe(1)
  expect(await agents.pending({})).toEqual([])
  await json('rollback', first.commit.slice(0, 7), '--yes')
  expect((await current()).memory).toEqual([])
})

test('a suggested command names the agent that it is about', async () => {
  const { api, cli } = await testGate()
  const { id: agentId } = await api.agents.create({ name: 'Research' })
  await api.agents.propose({ agentId, changes: [{ path: 'memory/a.md', content: '- A\n' }] })
  expect((await cli(['--agent', agentId, 'mcp', 'list'])).stdout).toContain('prentice --agent research mcp add')
  const remedies = (await api.system.doctor({ area: 'agents' })).flatMap(({ remedy }) => remedy?.text ?? [])
  expect(remedies).toEqual([expect.stringContaining('“prentice --agent research agent pending”')])
  await api.skills.setSwitch({ agentId, skill: 'weather', switch: 'enabled', on: false })
  for (const [skill, command] of [
    ['weather', 'enable weather'],
    ['qqqq', 'list'],
  ]) {
    const { id: chatId } = await api.chats.create({ agentId })
    const answer = await api.chats.run({ chatId, text: `/use ${skill}` }).then(JSON.stringify, String)
    expect(answer).toContain(`prentice --agent research skills ${command}`)
  }
})
