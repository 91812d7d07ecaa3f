import { app, type BrowserWindow, Menu, nativeTheme, session } from 'electron'
import type { Appearance, WindowEvent } from '../../shared/contract/desktop.ts'
import type { AppEvent } from '../../shared/contract/index.ts'
import type { Language } from '../../shared/i18n/translator.ts'
import { EVENT_CHANNEL } from '../../shared/ipc.ts'
import type { Home } from '../base/home.ts'
import { connectCore } from './core-connection.ts'
import { maySkipSandbox, offerRestart } from './dialogs.ts'
import { bindIpc } from './ipc.ts'
import { wasStartedAtLogin } from './login.ts'
import { installMenus } from './menus.ts'
import { notify } from './notifications.ts'
import { registerSchemes, servePage } from './page.ts'
import { startPreviews } from './previews/previews.ts'
import { restrictSession } from './restrictions.ts'
import { systemLanguage } from './text.ts'
import { createBackground } from './tray.ts'
import { createWindow } from './window.ts'
import { loadWindowState } from './window-state.ts'

/** What the parts of the desktop app may do to its one window. */
export interface Desktop {
  /** Brings the window forward, opening it if need be. */
  show(): BrowserWindow
  send(event: WindowEvent): void
  /** Shows the window, and sends the event once its page listens. */
  showWith(event: WindowEvent): void
  onListening(): void
  isOpen(): boolean
}

export function startDesktop(home: Home): void {
  const state = loadWindowState(home.desktop)
  let window: BrowserWindow | undefined
  let isListening = false
  let unsent: WindowEvent | undefined

  const language = (): Language => state.get().appearance?.language ?? systemLanguage()

  const desktop: Desktop = {
    show() {
      if (!window) {
        window = createWindow(state, language).on('closed', () => (window = undefined))
        isListening = false
        background.refresh()
      } else {
        if (window.isMinimized()) window.restore()
        window.show()
      }
      return window
    },
    send: (event) => window?.webContents.send(EVENT_CHANNEL, event),
    showWith(event) {
      desktop.show()
      if (isListening) desktop.send(event)
      else unsent = event
    },
    onListening() {
      isListening = true
      if (unsent) desktop.send(unsent)
      unsent = undefined
    },
    isOpen: () => window !== undefined,
  }
  const background = createBackground(desktop, state, language)

  function forwardEvent(event: AppEvent): void {
    if (event.type === 'routines.active') background.setNeeded(event.payload)
    if (event.type === 'routines.notice') notify(desktop, event.payload)
    desktop.send(event)
  }

  function applyAppearance(appearance: Appearance): void {
    state.update({ appearance })
    nativeTheme.themeSource = appearance.theme
    desktop.send({ type: 'desktop.language', payload: appearance.language })
    installMenus(desktop, appearance.language)
    background.refresh()
  }

  // Windows shows notifications only under the id of the installer's shortcut: `appId` in electron-builder.yml.
  if (process.platform === 'win32' && app.isPackaged) app.setAppUserModelId('app.prentice.desktop')
  registerSchemes()
  Menu.setApplicationMenu(null)

  void app.whenReady().then(async () => {
    const lostSandbox = Boolean(process.env.APPIMAGE) && app.commandLine.hasSwitch('no-sandbox')
    if (lostSandbox && !(await maySkipSandbox(language()))) return app.quit()
    const core = connectCore({
      home,
      forwardEvent,
      applyAppearance,
      onCrash: (exitCode) => void offerRestart(desktop, language(), exitCode),
    })
    app.once('will-quit', (event) => {
      event.preventDefault()
      void core.close().finally(() => app.exit())
    })
    const previews = startPreviews(core, () => desktop.send({ type: 'desktop.command', payload: 'closePreview' }))
    bindIpc(core, desktop, previews)
    restrictSession(session.defaultSession)
    servePage()
    if (wasStartedAtLogin()) background.onWindowsClosed()
    else desktop.show()
    app.on('activate', desktop.show).on('second-instance', desktop.show)
  })
  app.on('window-all-closed', background.onWindowsClosed)
}
