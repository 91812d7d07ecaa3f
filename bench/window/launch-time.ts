import assert from 'node:assert/strict'
import { join } from 'node:path'
import { ExecaError, execa } from 'execa'
import { ELECTRON_FLAGS } from '../../scripts/machine/electron.ts'
import { type World, writeFiles } from '../../src/testing/world.ts'

/** A launch takes about a second, so one that takes this long has frozen. */
const FROZEN_MS = 30_000
/** A page can also freeze just after its first paint, while its code is being compiled. */
const FRAMES_AFTER_LAUNCH = 60

/**
 * Loaded ahead of the app. It prints the time once the window is shown and has drawn all the selectors, and quits after
 * some more frames.
 */
const probeFor = (selectors: string[], frames: number): string => `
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
  await window.webContents.mainFrame.executeJavaScript(\`(async () => {
    for (let frame = 0; frame < ${frames}; frame++) await new Promise(requestAnimationFrame)
  })()\`)
  app.quit()
})`

/** From starting the process to a usable window. No debugger is attached, since one slows any app down. */
export async function timeLaunch(
  world: Pick<World, 'root' | 'env'>,
  folder: string,
  selectors: string[],
  frames = 0,
): Promise<number> {
  writeFiles(world.root, { 'probe.cjs': probeFor(selectors, frames) })
  const args = ['--require', join(world.root, 'probe.cjs'), folder, ...ELECTRON_FLAGS, '--password-store=basic']
  const { DISPLAY, XAUTHORITY, ELECTRON_EXEC_PATH = '' } = process.env
  const env = { DISPLAY, XAUTHORITY, ...world.env }
  const startedAt = Date.now()
  const { stdout } = await execa(ELECTRON_EXEC_PATH, args, {
    env,
    extendEnv: false,
    timeout: FROZEN_MS,
    killSignal: 'SIGKILL',
  })
  return Number(/usable at (\d+)/.exec(stdout)?.[1]) - startedAt
}

/** How many of these launches did not become usable, go on drawing and quit. */
export async function countFreezes(
  world: World,
  folder: string,
  selectors: string[],
  launches: number,
): Promise<number> {
  let freezes = 0
  for (let launch = 0; launch < launches; launch++) {
    try {
      assert(await timeLaunch(world, folder, selectors, FRAMES_AFTER_LAUNCH), 'The app quit before it was usable')
    } catch (error) {
      if (!(error instanceof ExecaError && error.timedOut)) throw error
      freezes += 1
    }
  }
  return freezes
}
