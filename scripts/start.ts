import { ensureChromiumSandbox } from './machine/chromium-sandbox.ts'
import { isHeadless } from './machine/display.ts'
import { ELECTRON_FLAGS, findElectron } from './machine/electron.ts'
import { ensurePackages, WINDOW_PACKAGES } from './machine/system-packages.ts'
import { build, runScript, tool } from './run-script.ts'

await runScript(async () => {
  if (isHeadless()) throw new Error('There is no display to open the window on. `npm run chat` works in a terminal.')
  await ensurePackages(WINDOW_PACKAGES)
  const electron = await findElectron()
  const { executable } = electron
  const flags = [...ELECTRON_FLAGS, ...process.argv.slice(2).filter((flag) => flag !== '--dev')]
  if (ELECTRON_FLAGS.length > 0) console.error("You are root, so the window runs without Chromium's sandbox.")
  if (!flags.includes('--no-sandbox')) await ensureChromiumSandbox(electron)
  // Editors built on Electron leave this set in their terminals.
  const env = { ELECTRON_RUN_AS_NODE: undefined }
  if (process.argv.includes('--dev')) {
    await tool({ env: { ...env, ELECTRON_EXEC_PATH: executable } })`electron-vite dev -- ${flags}`
  } else {
    await build()
    await tool({ env })`${executable} . ${flags}`
  }
})
