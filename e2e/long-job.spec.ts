import { call } from '../src/testing/model-server.ts'
import { answer, composer, expectReply, question, send, transcript } from './support/chat.ts'
import { expect, expectAccessible, test } from './support/test.ts'

test('a long job: a choice, a todo list, a subagent that asks, and a message that steers', async ({
  launch,
  world,
}) => {
  const { model } = world
  const { page, resize } = await launch()
  const todos = [{ content: 'Draft the note', status: 'in_progress' }, { content: 'Read it over' }]
  model.queue(
    call('ask_user', { questions: [{ question: 'Which tone?', options: ['Warm', 'Dry'] }] }),
    call('update_todos', { todos }),
    call('task', { description: 'Drafting', prompt: 'Write a warm note.' }),
    call('bash', { command: 'echo hello' }),
    'The note is drafted.',
    'Signed as you asked.',
  )
  await send(page, 'Write a note')
  await page.getByRole('radio', { name: 'Warm' }).check()
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Send answer' }).click()

  await expect(question(page)).toContainText('Asked by the subagent “Drafting”')
  await expect(page.getByRole('region', { name: 'Todo list' })).toContainText('0 of 2 done')
  await send(page, 'Sign it Ann')
  await expect(page.getByRole('list', { name: 'Queued messages' })).toContainText('After this step')
  await expectAccessible(page)
  await resize(860, 560)
  await composer(page).fill('A line\n'.repeat(10))
  for (const name of ['Allow once', 'No']) {
    await expect(question(page).getByRole('button', { name, exact: true })).toBeInViewport({ ratio: 1 })
  }
  await answer(page, 'Allow once')
  await expectReply(page, 'Signed as you asked.')
  expect(JSON.stringify(model.requests.at(-1))).toMatch(/answered: Warm.*The note is drafted.*Sign it Ann/)

  await page.getByRole('group', { name: 'Subagent: Drafting' }).getByRole('button', { name: 'Open' }).click()
  await expect(transcript(page)).toContainText('Write a warm note.')
  await expect(composer(page)).toBeHidden()
  await expect(page.getByRole('button', { name: 'Back to the main chat' })).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(composer(page)).toBeVisible()
})
