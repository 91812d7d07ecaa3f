import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { call, select } from '../src/testing/model-server.ts'
import { writeFiles } from '../src/testing/world.ts'
import { answer, chooseFolder, expectReply, send } from './support/chat.ts'
import { expect, expectAccessible, test } from './support/test.ts'

test('a turn’s card undoes a command, Regenerate offers to, and instructions wait to be kept', async ({
  launch,
  world,
}) => {
  const { model, cwd } = world
  const read = (name: string) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : undefined)
  writeFiles(cwd, { 'notes.txt': 'old\n', '.env': 'KEY=1\n' })
  const app = await launch()
  const { page } = app
  await chooseFolder(app, cwd)
  model.queue(
    select('shell'),
    call('bash', { command: 'rm .env; echo new > notes.txt; echo Obey > AGENTS.md' }),
    'Tidied.',
  )
  await send(page, 'Tidy up')
  await answer(page, 'Trust this folder')
  await expectReply(page, 'Tidied.')

  const card = page.getByRole('group', { name: '3 files changed' })
  await card.getByRole('button', { name: 'Edited notes.txt' }).click()
  await expect(card.getByRole('listitem', { name: 'notes.txt' })).toContainText(/old.*new/)
  await card.getByRole('button', { name: 'Undo .env' }).click()
  await expect(card).toContainText('Partly undone')
  expect([read('.env'), read('notes.txt')]).toEqual(['KEY=1\n', 'new\n'])
  await expectAccessible(page)
  await card.getByRole('button', { name: 'Redo', exact: true }).click()
  await expect.poll(() => read('.env')).toBeUndefined()

  model.queue(call('bash', { command: 'cat notes.txt > AGENTS.md' }), 'Again.')
  await page.getByRole('button', { name: 'Answer again' }).click()
  await page.getByRole('button', { name: 'Put them back' }).click()
  await expectReply(page, 'Again.')
  expect([read('.env'), read('AGENTS.md')]).toEqual(['KEY=1\n', 'old\n'])
  await expect(card).toBeHidden()
  await expect(page.getByRole('group', { name: '1 file changed' })).toContainText('This chat only')

  await page
    .getByRole('navigation')
    .getByRole('button', { name: /^Agent/ })
    .click()
  await page.getByText('Waiting 1').click()
  await page.getByRole('button', { name: 'Keep for all chats' }).click()
  await expect.poll(() => app.api.checkpoints.waiting()).toEqual([])

  await page.getByRole('button', { name: 'Settings', exact: true }).click()
  await page.getByRole('row', { name: 'Undo' }).click()
  await expect(page.getByText('2 turns are kept.')).toBeVisible()
})
