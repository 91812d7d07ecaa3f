import { ensureDisplay } from '../../scripts/machine/display.ts'
import { findElectron } from '../../scripts/machine/electron.ts'
import { build } from '../../scripts/run-script.ts'

/** Builds the app unless `npm test` just has, and leaves a display and Electron's path in the environment. Returns the clean-up. */
export default async function prepare() {
  process.env.ELECTRON_EXEC_PATH = (await findElectron()).executable
  if (!process.env.PRENTICE_TEST_BUILT) await build()
  return ensureDisplay()
}
