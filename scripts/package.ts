import { findElectron, versionOf } from './machine/electron.ts'
import { build, runScript, tool } from './run-script.ts'

await runScript(async () => {
  const electron = await findElectron()
  const flags = process.argv.slice(2)
  if (!electron.isOwnDownload) {
    flags.push(`-c.electronDist=${electron.folder}`, `-c.electronVersion=${await versionOf(electron)}`)
    // The tools that make installers come from where Electron's download does.
    console.error("Without Electron's own download, this builds the app's folder and no installer.")
    flags.push('--dir')
  }
  await build()
  await tool`electron-builder ${flags}`
})
