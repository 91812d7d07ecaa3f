import { join } from 'node:path'
import { writeFiles } from '../src/testing/world.ts'
import { expect, expectAccessible, test } from './support/test.ts'

test('settings are changed, checked, backed up and restored in the window', async ({ launch, world }) => {
  const { page, api, answerPickers } = await launch({
    env: { PRENTICE_MODEL: undefined, PRENTICE_CONTEXT_WINDOW: undefined },
  })
  const open = (section: string) => page.getByRole('gridcell', { name: section }).click()
  await page.getByRole('button', { name: 'Skip for now' }).click()
  await api.models.saveProvider({ name: 'Office', baseUrl: world.model.url })
  await page.getByRole('button', { name: 'Settings', exact: true }).click()

  await page.getByRole('button', { name: 'Model: Choose a model' }).click()
  await expect(page.getByRole('option')).toHaveCount(2)
  await expectAccessible(page)
  await page.keyboard.type('office scr')
  await page.keyboard.press('Enter')
  await page.getByLabel('Context window, in tokens').fill('64,000')
  await page.keyboard.press('Enter')
  await expect.poll(() => api.models.details(undefined)).toEqual({ contextWindow: 64_000, windowSource: 'settings' })

  await open('Keys')
  await expect(
    page.getByText('a file that only you can read').or(page.getByText('encrypted with the system keychain')),
  ).toBeVisible()

  await open('Health')
  await expect(page.getByRole('group', { name: 'Provider' })).toContainText('64,000 tokens')
  await expect(page.getByRole('group', { name: 'Database' })).toContainText('Intact')
  await expect(page.getByText('Checking…')).toHaveCount(0)
  await expectAccessible(page)

  await open('Backup')
  await answerPickers(join(world.root, 'saved.zip'))
  await page.getByRole('button', { name: 'Back up…' }).click()
  await expect(page.getByText('Backed up to')).toBeVisible()
  await answerPickers(join(world.root, 'saved.zip', 'inside.zip'))
  await page.getByRole('button', { name: 'Back up…' }).click()
  await expect(page.getByRole('alert')).toContainText('saved.zip does not exist')
  await expect(page.getByText('Backed up to')).toBeHidden()
  await answerPickers(join(world.root, 'saved.zip'))

  await open('General')
  await expectAccessible(page)
  writeFiles(world.home, { 'settings.json': '{"stepLimit": 7}' })
  await expect(page.getByLabel('Steps in one turn')).toHaveValue('7')

  await open('Backup')
  await page.getByRole('button', { name: 'Restore…' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Restore' }).click()
  await expect(page.getByRole('dialog')).toContainText('What it replaced is kept in')
  const { stdout } = await world.cli(['doctor'], {
    env: { PRENTICE_MODEL: undefined, PRENTICE_CONTEXT_WINDOW: undefined },
  })
  expect(stdout).toContain('64,000 tokens')
})
