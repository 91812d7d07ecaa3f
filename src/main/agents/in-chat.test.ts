import { expect, test } from 'vitest'
import { testGate } from '../../testing/gate.ts'
import { call, select } from '../../testing/model-server.ts'

test('a wish in a chat becomes a proposal, and the next request has the new persona and the outcome', async () => {
  const { api, agents, model, cwd, approve } = await testGate()
  const changes = [{ path: 'persona.md', old_text: 'clear, friendly and brief', new_text: 'formal' }]
  model.queue(select('update-agent'), call('update_agent', { intent: '说话正式一点', changes }), 'Proposed.')
  const { id: chatId } = await api.chats.create({ cwd })
  await api.chats.run({ chatId, text: '说话正式一点' })
  expect(JSON.stringify(model.requests[1].messages.at(-1))).toContain('friendly and brief')

  await approve((await agents.pending({}))[0]!)
  await api.chats.run({ chatId, text: 'Hello' })
  const [system, ...rest] = model.requests.at(-1).messages
  expect(system.content).toContain('Be formal.')
  expect(JSON.stringify(rest)).toContain('was applied')
  expect((await agents.history({})).versions[0]).toMatchObject({
    summary: '说话正式一点',
    chatId,
    messageId: expect.any(Number),
  })
})

test('the agent’s shell is not the owner, even through the CLI', async () => {
  const { core, cli, propose } = await testGate()
  const { id } = await propose({ path: 'memory/a.md', content: 'Tea' })
  const env = { PRENTICE_TOKEN: (await core.localApi.accessFor({ chatId: 'c', agentId: 'default' })).token }
  await core.agents.whileUnsandboxed(async () => {
    expect((await cli(['agent', 'apply', id, '--yes'], { env })).stderr).toContain('Only the owner')
    expect((await cli(['token', 'owner'], { env })).stderr).toContain('Only the owner')
    expect((await cli(['agent', 'apply', id, '--yes'])).exitCode).toBe(0)
  })
})
