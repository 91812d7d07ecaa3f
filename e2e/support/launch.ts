import { _electron } from '@playwright/test'
import { ELECTRON_FLAGS } from '../../scripts/machine/electron.ts'
import { projectRoot } from '../../scripts/run-script.ts'
import { createClient } from '../../src/shared/contract/client.ts'
import type { Api } from '../../src/shared/contract/index.ts'
import { unwrap } from '../../src/shared/errors.ts'
import type { World } from '../../src/testing/world.ts'

export interface LaunchOptions {
  /** Added to the world's environment; `undefined` removes a variable. */
  env?: NodeJS.ProcessEnv
  /** The system's language. */
  locale?: 'en-US' | 'zh-CN'
  /** Another Electron app, to compare with. */
  folder?: string
}

/** Starts the real app in a world: the built checkout, or the packaged one that `PRENTICE_PACKAGED` names. */
export async function launchApp(
  world: Pick<World, 'root' | 'env'>,
  { env, locale = 'en-US', folder = projectRoot }: LaunchOptions = {},
) {
  const { DISPLAY, WAYLAND_DISPLAY, XAUTHORITY, XDG_RUNTIME_DIR, SystemRoot, PRENTICE_PACKAGED } = process.env
  const machine = { DISPLAY, WAYLAND_DISPLAY, XAUTHORITY, XDG_RUNTIME_DIR, SystemRoot }
  const variables = Object.entries({ ...machine, ...world.env, LANGUAGE: locale.replace('-', '_'), ...env })
  // Only a test's own desktop has a keychain that the app may use.
  const keychain = env?.DBUS_SESSION_BUS_ADDRESS ? [] : ['--password-store=basic']
  const electron = await _electron.launch({
    executablePath: PRENTICE_PACKAGED ?? process.env.ELECTRON_EXEC_PATH,
    args: [...(PRENTICE_PACKAGED ? [] : [folder]), ...ELECTRON_FLAGS, `--lang=${locale}`, ...keychain],
    cwd: world.root,
    env: Object.fromEntries(variables.filter(([, value]) => value !== undefined)) as Record<string, string>,
    colorScheme: null,
  })
  const page = await electron.firstWindow()
  page.setDefaultTimeout(20_000)
  const errors: string[] = []
  page.on('pageerror', (error) => errors.push(error.stack ?? error.message))
  await page.locator('#root > *').first().waitFor()

  return {
    electron,
    page,
    /** Uncaught errors in the page. */
    errors,
    /** The contract through the window's own bridge, for arranging what a test is not about. */
    api: createClient<Api>(async (...call) =>
      unwrap(await page.evaluate((args) => (window as any).prentice.call(...args), call)),
    ),
    /** Makes the system's open and save dialogs answer with this path. */
    answerPickers: (path: string) =>
      electron.evaluate(({ dialog }, filePath) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] })
        dialog.showSaveDialog = async () => ({ canceled: false, filePath })
      }, path),
    async resize(width: number, height: number) {
      await electron.evaluate(
        ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0]?.setContentSize(size.width, size.height),
        { width, height },
      )
      await page.waitForFunction((expected) => window.innerWidth === expected, width)
    },
    close: () => electron.close(),
  }
}

export type RunningApp = Awaited<ReturnType<typeof launchApp>>
