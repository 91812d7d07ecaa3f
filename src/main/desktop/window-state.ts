import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Rectangle } from 'electron'
import type { Appearance } from '../../shared/contract/desktop.ts'

interface Remembered {
  bounds?: Rectangle
  maximized?: boolean
  /** A copy of the settings, so that the first paint need not wait for the core. */
  appearance?: Appearance
  hasToldOfTray?: boolean
}

export interface WindowState {
  get(): Remembered
  update(change: Remembered): void
}

/** Only a convenience: when it cannot be read or written, the window opens with its defaults. */
export function loadWindowState(folder: string): WindowState {
  const file = join(folder, 'window.json')
  let state: Remembered = {}
  try {
    state = { ...JSON.parse(readFileSync(file, 'utf8')) }
  } catch {}
  return {
    get: () => state,
    update(change) {
      state = { ...state, ...change }
      try {
        writeFileSync(file, JSON.stringify(state))
      } catch {}
    },
  }
}
