// Walks docs/first-hour.md in the real window, by the names that the page gives, and takes its pictures.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { answer, expectReply, question, send } from '../../e2e/support/chat.ts'
import { launchApp, type RunningApp } from '../../e2e/support/launch.ts'
import { button, dialog } from '../../e2e/support/review.ts'
import { call, select } from '../../src/testing/model-server.ts'
import { createWorld, type World, writeFiles } from '../../src/testing/world.ts'
import { shoot } from './shoot.ts'

const SIZE = [1200, 640] as const
const NO_MODEL = { OPENAI_BASE_URL: undefined, OPENAI_API_KEY: undefined, PRENTICE_MODEL: undefined }
const NOTES = {
  'monday.md': 'Call the plumber about the boiler.',
  'tuesday.md': 'Ann needs the budget by Friday.',
  'wednesday.md': 'Book the train to Lyon.',
}
const TODO = '# To do\n\n- [ ] Call the plumber\n- [ ] Send Ann the budget by Friday\n- [ ] Book the train to Lyon\n'

async function setUp({ page }: RunningApp, world: World): Promise<void> {
  await page.getByRole('button', { name: 'Run on this computer' }).waitFor()
  await shoot(page, world, 'first-start.png', dialog(page))
  await button(page, 'Other address…').click()
  await page.getByLabel('Address', { exact: true }).fill(world.model.url)
  await button(page, 'Connect').click()
  await page.getByRole('combobox', { name: 'Model' }).fill('local-model')
  await page.keyboard.press('Tab')
  await button(page, 'Test and save').click()
  await dialog(page).waitFor({ state: 'hidden' })
  await page.getByRole('status').getByRole('button', { name: 'Close' }).click()
}

async function job(app: RunningApp, world: World): Promise<void> {
  const { page } = app
  const folder = join(world.userHome, 'notes')
  writeFiles(folder, NOTES)
  await app.answerPickers(folder)
  await page.getByRole('button', { name: 'Work in a folder' }).click()
  await button(page, 'Working folder: notes').waitFor()
  world.model.sideScript = () => 'A to-do list from the notes'
  world.model.queue(
    select('files'),
    { calls: Object.keys(NOTES).map((path) => ({ name: 'read_file', arguments: { path } })) },
    call('write_file', { path: 'todo.md', content: TODO }),
    'I found three tasks, and wrote them to todo.md.',
  )
  await send(page, 'Read my notes and collect everything I still have to do in todo.md')
  await question(page).getByText('Call the plumber').waitFor()
  await shoot(page, world, 'first-question.png', question(page))
  await answer(page, 'Allow once')
  await expectReply(page, 'three tasks')
  await page.getByRole('link', { name: 'todo.md' }).click()
  await page.getByRole('heading', { name: 'To do', exact: true }).waitFor()
  await page.getByRole('heading', { name: 'A to-do list from the notes' }).waitFor()
  await shoot(page, world, 'first-job.png')
  await button(page, 'Close the preview').click()

  const card = page.getByRole('group', { name: '1 file changed' })
  for (const name of ['Undo', 'Redo']) {
    await card.getByRole('button', { name, exact: true }).click()
    await expect.poll(() => existsSync(join(folder, 'todo.md'))).toBe(name === 'Redo')
  }
}

async function routine({ page }: RunningApp, world: World): Promise<void> {
  const prompt = 'Read todo.md and tell me what is due today.'
  world.model.queue(
    select('routines'),
    call('schedule', { name: 'Morning tasks', prompt, schedule: '0 8 * * 1-5', folder: '~/notes' }),
    'It waits for your review.',
  )
  await send(page, 'Every weekday at 8, tell me what is due today in ~/notes/todo.md')
  await expectReply(page, 'your review')
  const card = page.getByRole('group', { name: 'Proposed change' })
  await card.getByText('Monday through Friday').waitFor()
  await shoot(page, world, 'first-routine.png', card)
  await button(page, 'Review').click()
  await page.getByText('I have read this and accept the risk').click()
  await button(page, 'Apply').click()
  await dialog(page).waitFor({ state: 'hidden' })

  world.model.queue(call('read_file', { path: 'todo.md' }), ({ messages }) => messages.at(-1).content)
  await button(page, 'Routines').click()
  await button(page, 'Run now').click()
  await page.getByRole('main').getByText('Call the plumber').waitFor()
}

export async function firstHour(): Promise<void> {
  const world = await createWorld()
  let app: RunningApp | undefined
  try {
    app = await launchApp(world, { env: NO_MODEL })
    await app.resize(...SIZE)
    for (const step of [setUp, job, routine]) await step(app, world)
  } finally {
    await app?.close()
    world.destroy()
  }
}
