import { basename } from 'node:path'
import type { Home } from '../base/home.ts'

/** Marks a zip as a backup, and says which layout it has. */
export const MANIFEST = { name: 'prentice-backup.json', format: 1 }

/** Holds what restores replaced. */
export const REPLACED_FOLDER = 'replaced'
/** Holds a checked backup while it is moved into place. */
export const RESTORING_FOLDER = '.restoring'
/** Starts the name of a backup's or a restore's work in progress. */
export const WORK_PREFIX = '.working-'

/**
 * Whether an entry at the top of the home is the user's data, which a backup holds and a restore replaces. The rest
 * is keys, what belongs to this machine, and the database, which is handled apart. Unknown entries count as data.
 */
export function isData(home: Home, name: string): boolean {
  const lower = name.toLowerCase()
  const exactNames = [
    home.cache,
    home.logs,
    home.desktop,
    home.checkpoints,
    home.models,
    'locks',
    REPLACED_FOLDER,
    RESTORING_FOLDER,
    MANIFEST.name,
  ]
  // Matched as prefixes, to cover SQLite's side files and half-written or hand-made copies.
  const prefixes = [home.secrets, home.database, WORK_PREFIX]
  const isBackup = /^prentice-backup-.*\.zip/.test(lower)
  return (
    !isBackup &&
    !exactNames.some((path) => basename(path) === lower) &&
    !prefixes.some((path) => lower.startsWith(basename(path)))
  )
}
