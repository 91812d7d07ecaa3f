import { startMcpServer, textResult } from '../src/testing/mcp-server.ts'
import { call, select } from '../src/testing/model-server.ts'
import { writeFiles } from '../src/testing/world.ts'
import { answer, chooseFolder, composer, expectReply, newChat, send, toolRow, transcript } from './support/chat.ts'
import { expect, expectAccessible, test } from './support/test.ts'

test('a hosted MCP server is signed in to from the chat, and its prompt is a command', async ({ launch, world }) => {
  const methods = {
    'tools/list': () => ({ tools: [{ name: 'search', inputSchema: { type: 'object' } }] }),
    'tools/call': () => textResult('Two notes'),
    'prompts/list': () => ({ prompts: [{ name: 'digest', description: 'Sum up the week' }] }),
    'prompts/get': () => ({ messages: [{ role: 'user', content: { type: 'text', text: 'Sum up my week.' } }] }),
  }
  const server = await startMcpServer(methods, { oauth: true })
  const app = await launch()
  const { page, api, electron } = app
  const config = JSON.stringify({ notes: { url: server.url } })
  const { id, hash } = await api.agents.proposal({
    id: (await api.tools.addMcpServers({ agentId: 'default', config })).proposalId,
  })
  await api.agents.apply({ id, hash, confirmHighRisk: true })
  await electron.evaluate(({ shell }) => {
    shell.openExternal = (url) => fetch(url).then(() => {})
  })

  world.model.queue(select('notes'), call('notes__sign_in'), call('notes__search'), 'Found them.', 'A calm week.')
  await send(page, 'Find my notes')
  const card = page.getByRole('group', { name: 'Sign in to notes' })
  await expect(card).toBeVisible()
  await expectAccessible(page)
  await card.getByRole('button', { name: 'Sign in' }).click()
  await expect(toolRow(page, 'notes__search')).toBeVisible()
  server.state.accessTokens.clear()
  await answer(page, 'Allow once')
  await expectReply(page, 'Found them.')
  expect(server.state.grants).toEqual(['authorization_code', 'refresh_token'])

  await composer(page).fill('/notes:')
  await page.getByRole('option', { name: /notes:digest/ }).click()
  await composer(page).press('Enter')
  await expectReply(page, 'A calm week.')
  await expect(transcript(page)).toContainText('Sum up my week.')
  server.close()

  writeFiles(world.cwd, { '.mcp.json': JSON.stringify({ mcpServers: { db: { command: 'serve' } } }) })
  await newChat(page)
  await chooseFolder(app, world.cwd)
  world.model.queue('Hello.')
  await send(page, 'Hello')
  await expectReply(page, 'Hello.')
  const offer = transcript(page).getByRole('button', { name: 'Review…' })
  await offer.click()
  await expect(page.getByRole('group', { name: 'Proposed change' })).toContainText('db')
  await expect(offer).toBeHidden()
})
