import { join } from 'node:path'
import { app, Menu, nativeImage, Tray } from 'electron'
import type { Language } from '../../shared/i18n/translator.ts'
import { resourcesDir } from '../base/entries.ts'
import type { Desktop } from './desktop.ts'
import { notify } from './notifications.ts'
import { TEXT } from './text.ts'
import type { WindowState } from './window-state.ts'

export interface Background {
  /** Whether any routine is on. The tray icon is there while one is, and for as long after as there is no window. */
  setNeeded(isNeeded: boolean): void
  /** The language has changed, or the window has opened. */
  refresh(): void
  /** Leaves the app in the tray if a routine needs it, and otherwise quits. */
  onWindowsClosed(): void
}

export function createBackground(desktop: Desktop, state: WindowState, language: () => Language): Background {
  let tray: Tray | undefined
  let isNeeded: boolean | undefined
  let whenKnown: (() => void) | undefined

  function refresh(): void {
    if (!isNeeded && (desktop.isOpen() || !tray)) {
      tray?.destroy()
      tray = undefined
      return
    }
    if (!tray) {
      const icon = nativeImage.createFromPath(join(resourcesDir, 'icons/icon-256.png'))
      tray = new Tray(icon.resize({ width: process.platform === 'darwin' ? 18 : 32 })).on('click', desktop.show)
      tray.setToolTip('Prentice')
    }
    const { tray: text, commands, roles } = TEXT[language()]
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: text.open, click: desktop.show },
        {
          label: commands.showRoutines,
          click: () => desktop.showWith({ type: 'desktop.command', payload: 'showRoutines' }),
        },
        { type: 'separator' },
        { role: 'quit', label: roles.quit },
      ]),
    )
  }

  function onWindowsClosed(): void {
    if (isNeeded === undefined) return void (whenKnown = onWindowsClosed)
    if (desktop.isOpen()) return
    if (!isNeeded) return process.platform === 'darwin' ? undefined : app.quit()
    if (state.get().hasToldOfTray) return
    state.update({ hasToldOfTray: true })
    notify(desktop, TEXT[language()].tray.stays)
  }

  return {
    refresh,
    onWindowsClosed,
    setNeeded(needed) {
      const waiting = isNeeded === undefined && whenKnown
      isNeeded = needed
      refresh()
      if (waiting) waiting()
    },
  }
}
