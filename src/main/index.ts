import { mkdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { app } from 'electron'
import { defaultHomeRoot, homeAt } from './base/home.ts'
import { startDesktop } from './desktop/desktop.ts'

const home = homeAt(defaultHomeRoot(process.env, homedir()))
mkdirSync(home.desktop, { recursive: true, mode: 0o700 })
// The single-instance lock lives there too, which makes it one window for each home.
app.setPath('userData', home.desktop)

if (app.requestSingleInstanceLock()) startDesktop(home)
else app.quit()
