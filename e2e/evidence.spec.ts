import { commitFiles, startGitServer } from '../src/testing/git-server.ts'
import { CASUAL_GREETING, obeyPrompt } from '../src/testing/taught-model.ts'
import { expectReply, send, transcript } from './support/chat.ts'
import { addedLines, button, choose, dialog } from './support/review.ts'
import { expect, expectAccessible, test } from './support/test.ts'

test('a change is tried and checked, traced, found again by bisection, and undone', async ({ launch, world }) => {
  obeyPrompt(world.model)
  const { page, resize } = await launch()
  await resize(1200, 760)
  await send(page, 'Hello')
  await expectReply(page, 'Hey there!')
  await button(page, 'Save as a check').click()
  await button(page, 'Save check').click()
  await expect(page.getByText('Add the check hello')).toBeVisible()

  await send(page, 'Be more formal')
  await expectReply(page, 'proposed')
  await button(page, 'Review').click()
  await choose(page, 'Try it')
  await expect(page.getByRole('textbox', { name: 'Request to try' })).toHaveValue('Be more formal')
  await expect(dialog(page)).toContainText('This message led to the change')
  await expect(addedLines(page)).toContainText(['formal'])
  const requestsUnasked = world.model.requests.length
  await button(page, 'Recent messages').click()
  await page.getByRole('menuitem', { name: 'Hello' }).click()
  await expect(dialog(page)).not.toContainText('This message led to the change')
  await button(page, 'Try').click()
  await expect(page.getByRole('region', { name: 'As it is now' })).toContainText(/120 tokens.*Hey there!/)
  await expect(page.getByRole('region', { name: 'With this change' })).toContainText('Good day to you.')
  expect([requestsUnasked, world.model.requests.length]).toEqual([4, 6])
  await choose(page, 'Checks')
  await button(page, 'Run the checks').click()
  await expect(dialog(page)).toContainText('Breaks 1 check')
  await expect(dialog(page)).toContainText('Model-judged: The tone is wrong.')
  await expectAccessible(page)
  await button(page, 'Apply').click()

  await send(page, 'Hello again')
  await expectReply(page, 'Good day')
  await button(page, 'Why this reply?').click()
  await expect(page.getByRole('group', { name: 'Where each line came from' })).toContainText(
    /formal and brief[^#]*Speak formally/,
  )
  await button(page, 'Show in chat').click()
  await expect(transcript(page).getByText('Be more formal')).toBeInViewport()

  await button(page, 'This reply is wrong').click()
  await dialog(page).getByRole('textbox').fill('It is casual.')
  await button(page, 'Find the change').click()
  await expect(page.getByRole('dialog', { name: 'This is the change that did it' })).toContainText('Speak formally')
  await button(page, 'Close').click()

  await button(page, 'Agent').click()
  await choose(page, 'Checks')
  await button(page, 'Run all').click()
  await button(page, 'Which change did this?').click()
  await expect(addedLines(page)).toContainText(['formal'])
  await expectAccessible(page)
  await button(page, 'Undo this change').click()
  await page
    .getByRole('dialog', { name: 'Undo this change?' })
    .getByRole('button', { name: 'Undo this change' })
    .click()
  await button(page, 'Run all').click()
  await expect(page.getByRole('row', { name: /hello/ })).toContainText('Passed')
})

test('a chat teaches a memory that one click applies and one undoes, and an agent is imported', async ({
  launch,
  world,
}) => {
  obeyPrompt(world.model)
  const { page, api } = await launch()
  await send(page, 'I only drink tea')
  await expectReply(page, 'You drink something.')
  await send(page, '/learn')
  await expect(addedLines(page)).toContainText(['The user drinks tea.', 'prompt: What do I drink?'])
  await button(page, 'Apply').click()
  await expect(page.getByRole('group', { name: 'Change applied' })).toBeVisible()
  await send(page, 'What do I drink?')
  await expectReply(page, 'You drink tea.')
  await button(page, 'Undo').click()
  await expect(page.getByRole('group', { name: 'Change undone' })).toBeVisible()
  expect(await api.agents.files({})).not.toContain('memory/user.md')

  const server = await startGitServer(world.root)
  const files = {
    'persona.md': '## L0\nYou are Ada.\n',
    'agent.json': '{"name": "Ada"}',
    'checks/casual.yaml': CASUAL_GREETING,
  }
  await commitFiles(world, 'ada', { ...files, 'tools/mcp.json': '{}' })
  await button(page, 'Agent').click()
  await button(page, 'Prentice').click()
  await page.getByRole('menuitem', { name: 'Import an agent…' }).click()
  await dialog(page).getByRole('textbox').fill(`${server.url}/ada`)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog', { name: 'Import Ada?' })).toContainText(/Left behindtools\/.*You are Ada\./)
  server.close()
  await button(page, 'Import').click()
  await expect(page.getByRole('textbox', { name: 'persona.md' })).toContainText('You are Ada.')
})
