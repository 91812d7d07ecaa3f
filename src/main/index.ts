import { mkdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { app } from 'electron'
import { whyUnwritable } from './base/disk-errors.ts'
import { defaultHomeRoot, homeAt } from './base/home.ts'
import { startDesktop } from './desktop/desktop.ts'
import { explainAndQuit } from './desktop/dialogs.ts'

const home = homeAt(defaultHomeRoot(process.env, homedir()))

function isOnlyInstance(): boolean {
  mkdirSync(home.desktop, { recursive: true, mode: 0o700 })
  // The single-instance lock lives there too, which makes it one window for each home.
  app.setPath('userData', home.desktop)
  return app.requestSingleInstanceLock()
}

// On a disk that cannot be written the lock fails too, and the app would end without a word.
const unwritable = whyUnwritable(home.desktop)
if (unwritable) void explainAndQuit(unwritable.failure)
else if (isOnlyInstance()) startDesktop(home)
else app.quit()
