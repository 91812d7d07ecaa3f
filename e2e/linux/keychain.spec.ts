import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expectReply, send, transcript } from '../support/chat.ts'
import { button } from '../support/review.ts'
import { expect } from '../support/test.ts'
import { test } from './support/test.ts'

const NO_MODEL = { OPENAI_BASE_URL: undefined, OPENAI_API_KEY: undefined, PRENTICE_MODEL: undefined }

test('a key in the keychain is closed to the CLI, and outlasts a start with the keychain locked', async ({
  desktop,
  launch,
  world,
}) => {
  const key = (world.model.key = 'sk-the-right-key-0123')
  const stored = () => readFileSync(join(world.home, 'secrets.json'), 'utf8')
  const env = { ...desktop.env, ...NO_MODEL }
  const keyring = await desktop.startKeyring()

  await test.step('set-up saves it encrypted', async () => {
    const app = await launch({ env })
    const { page } = app
    await button(page, 'Other address…').click()
    await page.getByLabel('Address', { exact: true }).fill(world.model.url)
    await page.getByLabel('API key').fill(key)
    await expect(page.getByText('Encrypted with the system keychain.')).toBeVisible()
    await page.keyboard.press('Enter')
    await button(page, 'Test and save').click()
    await expect(page.getByRole('dialog')).toBeHidden()
    const [{ value }] = JSON.parse(stored()).providers
    // Chromium marks with v10 what it has encrypted with its fixed key.
    expect(atob(value)).toMatch(/^v11/)

    await keyring.lock()
    world.model.queue('Still here.')
    await send(page, 'Hello')
    await expectReply(page, 'Still here.')
    await app.close()
  })

  await test.step('the CLI names the variable to set', async () => {
    expect(await world.cli(['run', 'Hi'], { env })).toMatchObject({
      failed: true,
      stderr: expect.stringContaining('set PRENTICE_KEY_CUSTOM'),
    })
    world.model.queue('Hello, terminal.')
    const { stdout } = await world.cli(['run', 'Hi'], { env: { ...env, PRENTICE_KEY_CUSTOM: key } })
    expect(stdout).toContain('Hello, terminal.')
  })

  await test.step('while it is locked, the window says so, and saves no key unencrypted', async () => {
    const before = stored()
    const app = await launch({ env })
    const { page, api } = app
    await send(page, 'Hello again')
    await expect(transcript(page)).toContainText('keychain is locked')
    await expect(api.settings.setSecret({ name: 'TOKEN', value: 'a-new-secret' })).rejects.toThrow('keychain is locked')
    await button(page, 'Settings').click()
    await page.getByRole('row', { name: 'Keys' }).click()
    await expect(page.getByRole('main')).toContainText('keychain is locked')
    await app.answerPickers(join(world.root, 'backup.zip'))
    await page.getByRole('row', { name: 'Backup' }).click()
    await page.getByRole('button', { name: /^Back up/ }).click()
    await expect(page.getByRole('main')).toContainText('so does this backup')
    await app.close()
    expect(stored()).toBe(before)
  })

  await test.step('after the next login it works', async () => {
    await keyring.stop()
    await desktop.startKeyring()
    const { page } = await launch({ env })
    await button(page, 'Chats').click()
    world.model.queue('Back again.')
    await send(page, 'And now?')
    await expectReply(page, 'Back again.')
  })
})
