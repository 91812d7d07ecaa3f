import { mkdirSync } from 'node:fs'
import { whyUnwritable } from '../base/disk-errors.ts'
import type { Home } from '../base/home.ts'
import { finishSwap } from './swap.ts'
import { removeAbandonedWork } from './work-folder.ts'

/** Makes the home if it is new, and clears up after a backup or a restore that was killed. */
export function openHome(home: Home): void {
  try {
    mkdirSync(home.root, { recursive: true, mode: 0o700 })
    finishSwap(home)
  } catch (error) {
    throw whyUnwritable(home.root) ?? error
  }
  try {
    removeAbandonedWork(home)
  } catch {
    // It takes only space, and the next start tries again.
  }
}
