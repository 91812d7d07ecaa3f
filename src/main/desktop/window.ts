import { join } from 'node:path'
import { app, BrowserWindow, nativeTheme, type Rectangle, screen } from 'electron'
import type { WindowEvent } from '../../shared/contract/desktop.ts'
import type { Language } from '../../shared/i18n/translator.ts'
import { EVENT_CHANNEL, LANGUAGE_ARGUMENT } from '../../shared/ipc.ts'
import { resourcesDir } from '../base/entries.ts'
import { showContextMenu } from './menus.ts'
import { PAGE_URL } from './page.ts'
import { restrictNavigation } from './restrictions.ts'
import type { WindowState } from './window-state.ts'

const DEFAULT_SIZE = { width: 1200, height: 800 }
const RELOAD_MS = 500
const BACKGROUND = { light: '#ffffff', dark: '#1b1c20' }

export function createWindow(state: WindowState, language: () => Language): BrowserWindow {
  const { bounds, maximized, appearance } = state.get()
  nativeTheme.themeSource = appearance?.theme ?? 'system'
  const window = new BrowserWindow({
    ...(bounds && isOnScreen(bounds) ? bounds : DEFAULT_SIZE),
    minWidth: 860,
    minHeight: 560,
    show: false,
    title: 'Prentice',
    backgroundColor: BACKGROUND[nativeTheme.shouldUseDarkColors ? 'dark' : 'light'],
    autoHideMenuBar: true,
    webPreferences: {
      preload: join(app.getAppPath(), 'out/preload/index.cjs'),
      contextIsolation: true,
      sandbox: true,
      // For previews. `startPreviews` decides what one may load, and isolates it.
      webviewTag: true,
      spellcheck: process.platform === 'darwin',
      additionalArguments: [`${LANGUAGE_ARGUMENT}${language()}`],
    },
  })
  window.once('ready-to-show', () => {
    if (maximized) window.maximize()
    window.show()
  })
  window.on('close', () => state.update({ bounds: window.getNormalBounds(), maximized: window.isMaximized() }))

  const { webContents } = window
  restrictNavigation(webContents)
  webContents.on('did-finish-load', () => {
    // The core may have named the language before the page was there to hear it.
    webContents.send(EVENT_CHANNEL, { type: 'desktop.language', payload: language() } satisfies WindowEvent)
  })
  // The page holds no truth, so a crash costs only a reload.
  webContents.on('render-process-gone', (_, { reason }) => {
    if (['crashed', 'oom', 'killed'].includes(reason))
      setTimeout(() => window.isDestroyed() || webContents.reload(), RELOAD_MS)
  })
  webContents.on('context-menu', (_, target) => showContextMenu(target, language()))
  void window.loadURL(PAGE_URL)
  // Not among the options, so that the page's process starts while the icon is decoded.
  if (process.platform === 'linux') window.setIcon(join(resourcesDir, 'icons/icon-256.png'))
  return window
}

/** The display that it was on may since have been unplugged. */
function isOnScreen({ x, y, width }: Rectangle): boolean {
  return screen
    .getAllDisplays()
    .some(
      ({ workArea: area }) => x + width > area.x && x < area.x + area.width && y >= area.y && y < area.y + area.height,
    )
}
