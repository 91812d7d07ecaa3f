import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { plainChat } from '../src/testing/chat-exports.ts'
import { writeFiles } from '../src/testing/world.ts'
import { button, dialog } from './support/review.ts'
import { expect, expectAccessible, test } from './support/test.ts'

test('the first run brings another agent’s memory and a chat export, and saves no provider once closed', async ({
  launch,
  world,
}) => {
  writeFiles(world.userHome, {
    '.hermes/SOUL.md': 'Be dry.',
    '.hermes/memories/USER.md': 'Allergic to peanuts',
    'export.json': JSON.stringify([plainChat('plumbing', ['What did he quote?', 'He quoted 480.'])]),
  })
  const { page, api, answerPickers } = await launch({
    env: {
      OPENAI_BASE_URL: undefined,
      OPENAI_API_KEY: undefined,
      PRENTICE_MODEL: undefined,
      PRENTICE_PROBE_URLS: world.model.url,
    },
  })
  await expect(dialog(page)).toContainText('Found on this computer: Hermes.')
  await expect(button(page, 'Restore a backup…')).toBeVisible()
  await button(page, 'Import…').click()
  await expectAccessible(page)
  await button(page, 'Import from Hermes').click()
  await page.getByRole('checkbox', { name: 'Persona and rules' }).uncheck()
  await expectAccessible(page)
  await button(page, 'Review…').click()
  await button(page, 'Apply').click()
  await button(page, 'Done').click()
  expect(readFileSync(join(world.agentDir, 'memory/hermes/user.md'), 'utf8')).toBe('- Allergic to peanuts\n')
  expect(readFileSync(join(world.agentDir, 'persona.md'), 'utf8')).not.toContain('Be dry.')

  await answerPickers(join(world.userHome, 'export.json'))
  await button(page, 'Choose a file…').click()
  await button(page, 'Import').click()
  await expect(dialog(page)).toContainText('1 chat was added.')
  await button(page, 'Done').click()
  await button(page, 'Back').click()

  const [asked, closed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()]
  world.model.script = world.model.sideScript = async () => (asked.resolve(), await closed.promise, 'OK')
  await page.getByRole('button', { name: /Running at/ }).click()
  await button(page, 'Test and save').click()
  await asked.promise
  await button(page, 'Close').click()
  closed.resolve()

  await page.getByText('About plumbing').first().click()
  await expect(page.getByText('He quoted 480.')).toBeVisible()
  expect((await api.settings.get()).providers).toEqual([])
})
