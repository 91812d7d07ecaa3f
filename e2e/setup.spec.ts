import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expectReply, send, transcript } from './support/chat.ts'
import { expect, expectAccessible, test } from './support/test.ts'

const NO_MODEL = { OPENAI_BASE_URL: undefined, OPENAI_API_KEY: undefined, PRENTICE_MODEL: undefined }

test('a new user connects by keyboard after a wrong key, and the CLI uses what was set up', async ({
  launch,
  world,
}) => {
  const key = (world.model.key = 'sk-the-right-key-0123')
  const { page } = await launch({ env: NO_MODEL })
  await page.getByRole('button', { name: 'Other address…' }).focus()
  await expectAccessible(page)
  await page.keyboard.press('Enter')

  await expect(page.getByLabel('Address', { exact: true })).toBeFocused()
  await page.keyboard.insertText(world.model.url)
  await page.keyboard.press('Tab')
  await page.keyboard.insertText('sk-wrong')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText('did not accept the API key')

  await page.getByLabel('API key').fill(key)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('combobox', { name: 'Model' })).toHaveValue('scripted')
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await expect(page.getByText('scripted works.')).toBeVisible()
  await expect(page.getByRole('dialog')).toBeHidden()
  expect(readFileSync(join(world.home, 'settings.json'), 'utf8')).not.toContain(key)

  world.model.queue('Hello from the saved provider.')
  expect((await world.cli(['run', 'Hi'], { env: NO_MODEL })).stdout).toContain('Hello from the saved provider.')
})

test('set-up can be skipped, and later offers a server that is running', async ({ launch, world }) => {
  const { page, api } = await launch({ env: { ...NO_MODEL, PRENTICE_PROBE_URLS: world.model.url } })
  await page.getByRole('button', { name: 'Skip for now' }).click()
  await expect.poll(async () => (await api.settings.get()).setupDone).toBe(true)
  await send(page, 'Hello')
  await expect(transcript(page).getByRole('button', { name: 'Set up a model' })).toBeVisible()

  await page.getByRole('button', { name: 'Settings', exact: true }).click()
  await page.getByRole('button', { name: 'Add a provider' }).click()
  await page.getByRole('button', { name: /Running at/ }).click()
  await page.getByRole('button', { name: 'Test and save' }).click()
  await expect(page.getByRole('button', { name: 'Model: scripted' })).toBeVisible()

  await page.getByRole('button', { name: 'Chats', exact: true }).click()
  await page.getByRole('button', { name: 'Retry' }).click()
  await expectReply(page, 'Done.')
})
