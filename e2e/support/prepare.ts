import { ensureDisplay } from '../../scripts/machine/display.ts'
import { findElectron } from '../../scripts/machine/electron.ts'
import { build } from '../../scripts/run-script.ts'

/** Builds the app, and leaves a display and Electron's path in the environment. Returns the clean-up. */
export default async function prepare() {
  process.env.ELECTRON_EXEC_PATH = (await findElectron()).executable
  await build()
  return ensureDisplay()
}
