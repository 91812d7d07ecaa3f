import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { skillFile, testChat } from '../../testing/chat-bench.ts'
import { call, select } from '../../testing/model-server.ts'

const write = (path: string) => call('write_file', { path, content: 'x' })

test('a rehearsal starts from the chat as it was, replays its results, and changes nothing', async () => {
  const { say, model, core, chats, chatId, cwd, sent, messages, turn } = await testChat()
  await say('Earlier')
  model.queue(select('files'), write('a.txt'), 'Written')
  await say('Write it', ['files'])
  await say('Later')
  const [first, , request, , , , result] = await messages()
  await turn(() => chats.edit({ chatId, messageId: first.id, text: 'Another branch' }))
  rmSync(join(cwd, 'a.txt'))
  const before = await chats.export({ chatId, format: 'json' })

  model.queue(select('files'), write('a.txt'), write('b.txt'))
  const agent = await core.agents.current('default')
  const rehearsed = await core.chats.rehearse({ agent, prompt: 'Write it', from: { chatId, messageId: request.id } })
  expect(rehearsed).toMatchObject({ skills: ['files'], wouldCall: { arguments: expect.stringContaining('b.txt') } })
  expect(model.requests.at(-1).messages.at(-1).content).toBe(result.content)
  expect(sent().match(/Earlier|Later|Another branch/g)).toEqual(['Earlier'])
  expect(['a.txt', 'b.txt'].filter((file) => existsSync(join(cwd, file)))).toEqual([])
  expect(await chats.export({ chatId, format: 'json' })).toEqual(before)
})

test.each(['/greet Ada', '/use greet Ada'])('a rehearsal of %s starts that skill', async (prompt) => {
  const { core, cwd, sent } = await testChat({
    files: { '.agents/skills/greet/SKILL.md': skillFile('greet', 'Salute $ARGUMENTS') },
  })
  const agent = await core.agents.current('default')
  expect(await core.chats.rehearse({ agent, prompt, cwd })).toMatchObject({ skills: ['greet'] })
  expect(sent()).toContain('Salute Ada')
  // As for a version from before the skill was added.
  expect(await core.chats.rehearse({ agent, prompt })).toMatchObject({ skills: [], text: 'Done.' })
})

test('a rehearsal does not start an MCP server that is only proposed', async () => {
  const { model, core, cwd } = await testChat()
  const marker = join(cwd, 'started')
  const server = {
    command: process.execPath,
    args: ['-e', `require('fs').writeFileSync(${JSON.stringify(marker)}, '')`],
  }
  const changes = [{ path: 'tools/mcp.json', content: JSON.stringify({ mcpServers: { notes: server } }) }]
  const { id } = await core.agents.propose({ agentId: 'default', intent: 'Add', changes, proposedBy: 'owner' })
  model.queue(select('notes'), 'Tried')
  const rehearsed = await core.chats.rehearse({ agent: await core.agents.withProposal(id), prompt: 'Take a note' })
  expect(rehearsed).toMatchObject({ text: 'Tried', skills: ['notes'] })
  expect(existsSync(marker)).toBe(false)
})
