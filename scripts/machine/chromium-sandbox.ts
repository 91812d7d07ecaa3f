import { join } from 'node:path'
import { execa } from 'execa'
import type { ElectronRuntime } from './electron.ts'

const attempt = execa({ reject: false, timeout: 20_000, env: { ELECTRON_RUN_AS_NODE: undefined } })

/**
 * On Linux, Chromium's sandbox needs user namespaces, which Ubuntu 24.04 and later restrict, or else a helper that root
 * owns. With neither, Electron aborts. This stops first, with the line to paste.
 */
export async function ensureChromiumSandbox({ folder, executable }: ElectronRuntime): Promise<void> {
  if (process.platform !== 'linux' || !(await attempt`unshare --user --map-root-user true`).failed) return
  // The helper may be set up already, or an AppArmor profile may allow Electron what it denies `unshare`.
  const { failed, stderr } = await attempt`${executable} --version`
  if (!failed || !/sandbox/i.test(stderr)) return
  const helper = `'${join(folder, 'chrome-sandbox').replaceAll("'", String.raw`'\''`)}'`
  throw new Error(
    [
      "Chromium's sandbox cannot start, since this system restricts user namespaces. Run this once, and start again:",
      `sudo chown root ${helper} && sudo chmod 4755 ${helper}`,
    ].join('\n'),
  )
}
