import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { app } from 'electron'

const IN_TRAY = '--in-tray'

/** Electron has no login items on Linux, where desktops start the entries in this folder. */
const autostartFile = (): string => join(app.getPath('appData'), 'autostart', 'prentice.desktop')

const loginArguments = (): string[] => [...(app.isPackaged ? [] : [app.getAppPath()]), IN_TRAY]

/** By the Desktop Entry Specification: quoted as an argument, and then escaped as a string. */
const quoted = (argument: string): string =>
  `"${argument.replace(/["`$\\]/g, '\\$&')}"`.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('%', '%%')

export function startsAtLogin(): boolean {
  if (process.platform === 'linux') return existsSync(autostartFile())
  return app.getLoginItemSettings({ args: loginArguments() }).openAtLogin
}

export function setStartsAtLogin(openAtLogin: boolean): void {
  if (process.platform !== 'linux') return app.setLoginItemSettings({ openAtLogin, args: loginArguments() })
  if (!openAtLogin) return rmSync(autostartFile(), { force: true })
  const { APPIMAGE, PRENTICE_HOME } = process.env
  const home = PRENTICE_HOME ? ['env', `PRENTICE_HOME=${dirname(app.getPath('userData'))}`] : []
  const command = [...home, APPIMAGE ?? process.execPath, ...loginArguments()].map(quoted).join(' ')
  mkdirSync(dirname(autostartFile()), { recursive: true })
  writeFileSync(autostartFile(), `[Desktop Entry]\nType=Application\nName=Prentice\nExec=${command}\n`)
}

/** macOS passes no arguments to a login item. */
export const wasStartedAtLogin = (): boolean =>
  process.argv.includes(IN_TRAY) || (process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin)
