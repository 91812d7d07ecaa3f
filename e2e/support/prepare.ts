import { displayPackages } from '../../scripts/machine/display.ts'
import { findElectron } from '../../scripts/machine/electron.ts'
import { ensurePackages } from '../../scripts/machine/system-packages.ts'
import { build } from '../../scripts/run-script.ts'

/** Builds the app unless `npm test` just has, and leaves Electron's path in the environment. */
export default async function prepare() {
  process.env.ELECTRON_EXEC_PATH = (await findElectron()).executable
  if (!process.env.PRENTICE_TEST_BUILT) await build()
  await ensurePackages(displayPackages())
}
