import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { ELECTRON_FLAGS } from '../scripts/machine/electron.ts'
import { projectRoot } from '../scripts/run-script.ts'
import { call, select } from '../src/testing/model-server.ts'
import { composer, replies, send } from './support/chat.ts'
import { expect, expectAccessible, test } from './support/test.ts'

test('the page has no Node, reaches no host, runs no inline script and cannot leave the app', async ({
  launch,
  world,
}) => {
  const { page, electron } = await launch()
  await electron.evaluate(({ shell }) => {
    const opened: string[] = ((globalThis as any).opened = [])
    shell.openExternal = async (url) => void opened.push(url)
  })

  const seen = await page.evaluate(async (url) => {
    document.body.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }))
    const fetched = await fetch(`${url}/models`, { mode: 'no-cors' }).then(Boolean, () => false)
    for (const address of ['file:///', 'smb://127.0.0.1/share', url]) window.open(address)
    return { fetched, globals: ['ran', 'require', 'process'].filter((name) => name in window) }
  }, world.model.url)
  expect(seen).toEqual({ fetched: false, globals: [] })
  await expect.poll(() => electron.evaluate(() => (globalThis as any).opened)).toEqual([world.model.url])
  expect(electron.windows()).toHaveLength(1)

  const prevented = electron.evaluate(
    ({ BrowserWindow }, url) =>
      new Promise((resolve) => {
        const { webContents } = BrowserWindow.getAllWindows()[0]
        webContents.once('will-navigate', (event) => resolve(event.defaultPrevented))
        void webContents.executeJavaScript(`location.href = ${JSON.stringify(url)}`)
      }),
    world.model.url,
  )
  expect(await prevented).toBe(true)
})

test('calls from the page are checked against the contract', async ({ launch }) => {
  const { api } = (await launch()) as any
  await expect(api.settings.update({ theme: 'pink' })).rejects.toThrow(/Bad input for settings.update: theme/)
  await expect(api.desktop.reveal({ path: 7 })).rejects.toThrow(/Bad input for desktop.reveal: path/)
  await expect(api.desktop.exec({})).rejects.toThrow('There is no method named desktop.exec.')
})

test('shortcuts, the palette and the native menu run the same commands', async ({ launch }) => {
  const { page, electron } = await launch()
  const current = page.getByRole('navigation').locator('[aria-current]')
  await page.keyboard.press('ControlOrMeta+2')
  await expect(current).toHaveAccessibleName('Skills')
  await expect(page.getByRole('searchbox')).toBeVisible()
  await page.keyboard.press('ControlOrMeta+b')
  await expect(page.getByRole('searchbox')).toBeHidden()
  await page.keyboard.press('ControlOrMeta+f')
  await expect(page.getByRole('searchbox')).toBeFocused()

  await page.keyboard.press('ControlOrMeta+k')
  await expect(page.getByRole('combobox', { name: 'Type a command' })).toBeFocused()
  await expectAccessible(page)
  await page.keyboard.type('go agent')
  await page.keyboard.press('Enter')
  await expect(current).toHaveAccessibleName('Agent')

  await page.getByRole('button', { name: 'Commands' }).click()
  await expect(page.getByRole('option', { name: 'Close the preview' })).toBeDisabled()
  await expect(page.getByRole('option', { name: /compact/i })).toHaveText(['Compact this chat/compact'])
  await page.getByRole('option', { name: '/use' }).click()
  await expect(composer(page)).toHaveValue('/use ')
  await expect(page.getByRole('option', { name: /^calculator/ })).toBeVisible()

  await electron.evaluate(({ Menu }) => Menu.getApplicationMenu()!.getMenuItemById('showSettings')!.click())
  await expect(current).toHaveAccessibleName('Settings')
})

test('the language follows the system until the user chooses one', async ({ launch }) => {
  const { page, api, electron } = await launch({ locale: 'zh-CN' })
  const menus = () => electron.evaluate(({ Menu }) => Menu.getApplicationMenu()?.items.map(({ label }) => label))
  await expect(page.getByRole('navigation')).toContainText('技能')
  await expect.poll(menus).toContain('文件')
  await page.keyboard.press('ControlOrMeta+2')
  await expect(page.getByRole('row', { name: /weather/ })).toContainText('天气')
  await api.settings.update({ language: 'en' })
  await expect(page.getByRole('navigation')).toContainText('Skills')
  await expect.poll(menus).toContain('File')
})

test('the window, the screen and the list come back as they were left', async ({ launch }) => {
  const first = await launch()
  await first.resize(1000, 640)
  await first.page.keyboard.press('ControlOrMeta+,')
  await expect(first.page.getByRole('heading', { name: 'Settings' })).toBeVisible()
  await first.page.getByRole('separator', { name: 'Resize the list' }).press('ArrowRight')
  const width = await first.page.getByRole('separator', { name: 'Resize the list' }).getAttribute('aria-valuenow')
  await first.close()

  const { page } = await launch()
  await expect(page.getByRole('heading', { name: 'Settings' })).toBeVisible()
  await expect(page.getByRole('separator', { name: 'Resize the list' })).toHaveAttribute('aria-valuenow', width!)
  expect(await page.evaluate(() => window.innerWidth)).toBe(1000)
})

test('a second start hands over to the first', async ({ launch, world }) => {
  const { electron } = await launch()
  const env = { ...process.env, ...world.env }
  const second = await execa(process.env.ELECTRON_EXEC_PATH!, [projectRoot, ...ELECTRON_FLAGS], {
    env,
    timeout: 60_000,
  })
  expect(second.exitCode).toBe(0)
  expect(electron.windows()).toHaveLength(1)
})

test('a page that crashes comes back', async ({ launch }) => {
  const { electron } = await launch()
  const reloaded = await electron.evaluate(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]
    const loaded = new Promise((resolve) => webContents.on('did-finish-load', resolve))
    process.kill(webContents.getOSProcessId(), 'SIGKILL')
    await loaded
    return !webContents.isCrashed()
  })
  expect(reloaded).toBe(true)
})

test('the caret stops blinking when the user pauses, and starts again at a key', async ({ launch }) => {
  const { page } = await launch()
  await page.clock.install()
  await composer(page).press('a')
  await page.clock.fastForward(10_000)
  await expect(composer(page)).toHaveCSS('caret-animation', 'manual')
  await composer(page).press('b')
  await expect(composer(page)).toHaveCSS('caret-animation', 'auto')
})

test('when the core dies the user is told, and offered a restart', async ({ launch }) => {
  const { electron } = await launch()
  const asked = await electron.evaluate(
    ({ app, dialog }) =>
      new Promise((resolve) => {
        dialog.showMessageBox = (_window: unknown, options?: unknown) => new Promise(() => resolve(options))
        process.kill(app.getAppMetrics().find(({ name }) => name === 'Prentice core')!.pid, 'SIGKILL')
      }),
  )
  expect(asked).toMatchObject({ message: 'Prentice has stopped working', buttons: ['Restart', 'Quit'] })
})

test('a signal to the core quits the app, and keeps what there is of a reply', async ({ launch, world }) => {
  // Windows has no signals: there `kill` ends a process outright.
  if (process.platform === 'win32') return
  const { electron, page } = await launch()
  world.model.queue({ content: 'word '.repeat(5000), pace: 20 })
  await send(page, 'Talk')
  await expect(replies(page)).toContainText('word word')
  const closed = electron.waitForEvent('close')
  const processes = await electron.evaluate(({ app }) => app.getAppMetrics())
  process.kill(processes.find(({ name }) => name === 'Prentice core')!.pid, 'SIGTERM')
  await closed
  const [{ id }] = JSON.parse((await world.cli(['sessions', 'list', '--json'])).stdout)
  expect((await world.cli(['sessions', 'export', id])).stdout).toContain('word word')
})

test("a command gets none of Electron's own sockets", async ({ launch, world: { model } }) => {
  if (process.platform !== 'linux') return
  const { api } = await launch()
  model.queue(select('shell'), call('bash', { command: 'ls -l /proc/self/fd' }), 'Listed.')
  await api.chats.run({ chatId: (await api.chats.create({})).id, text: 'List them', allow: ['shell'] })
  const listing = model.requests.at(-1).messages.at(-1).content
  expect(listing).toContain('0 -> /dev/null')
  expect(listing).not.toContain('socket')
})

test('an AppImage whose launcher turned the sandbox off asks first, and by default quits', async ({ world }) => {
  const probe = join(world.root, 'probe.cjs')
  writeFileSync(
    probe,
    `const { app, dialog } = require('electron')
    app.on('browser-window-created', () => (console.log('A window opened'), app.exit()))
    dialog.showMessageBox = async ({ detail, cancelId }) => (console.log(detail), { response: cancelId })`,
  )
  const env = { ...world.env, APPIMAGE: 'Prentice.AppImage' }
  const { stdout } = await execa(process.env.ELECTRON_EXEC_PATH!, ['--require', probe, projectRoot, '--no-sandbox'], {
    env,
    timeout: 60_000,
  })
  expect(stdout).toContain('sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0')
  expect(stdout).not.toContain('A window opened')
})
