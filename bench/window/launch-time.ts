import { join } from 'node:path'
import { execa } from 'execa'
import { ELECTRON_FLAGS } from '../../scripts/machine/electron.ts'
import { type World, writeFiles } from '../../src/testing/world.ts'

/** Loaded ahead of the app. It prints the time once the window is shown and has drawn all the selectors. */
const probeFor = (selectors: string[]): string => `
const { app } = require('electron')
const { once } = require('node:events')
app.once('browser-window-created', async (_, window) => {
  const shown = once(window, 'show')
  await once(window.webContents, 'dom-ready')
  await window.webContents.mainFrame.executeJavaScript(\`(async () => {
    while (!${JSON.stringify(selectors)}.every((selector) => document.querySelector(selector))) await new Promise((go) => setTimeout(go, 4))
    await new Promise((go) => requestAnimationFrame(() => setTimeout(go)))
  })()\`)
  await shown
  console.log('usable at', Date.now())
  app.quit()
})`

/** From starting the process to a usable window. No debugger is attached, since one slows any app down. */
export async function timeLaunch(world: World, folder: string, selectors: string[]): Promise<number> {
  writeFiles(world.root, { 'probe.cjs': probeFor(selectors) })
  const args = ['--require', join(world.root, 'probe.cjs'), folder, ...ELECTRON_FLAGS, '--password-store=basic']
  const { DISPLAY, XAUTHORITY, ELECTRON_EXEC_PATH = '' } = process.env
  const env = { DISPLAY, XAUTHORITY, ...world.env }
  const startedAt = Date.now()
  const { stdout } = await execa(ELECTRON_EXEC_PATH, args, { env, extendEnv: false, timeout: 60_000 })
  return Number(/usable at (\d+)/.exec(stdout)?.[1]) - startedAt
}
