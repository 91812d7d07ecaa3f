import { existsSync, lstatSync, mkdirSync, mkdtempSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { causeOf, codeOf, fail, outcomeOf, PrenticeError } from '../../shared/errors.ts'
import type { Home } from '../base/home.ts'
import { MIGRATIONS } from '../storage/migrations/index.ts'
import { checkDatabase } from './database-jobs.ts'
import type { SystemDeps } from './deps.ts'
import { MANIFEST, REPLACED_FOLDER } from './home-data.ts'
import { swap } from './swap.ts'
import { unpack } from './unpack.ts'
import { withWorkFolder } from './work-folder.ts'

/** Nothing is touched until the whole backup has been unpacked and checked. */
export async function restore(deps: SystemDeps, file: string): Promise<{ keptIn: string }> {
  const { home } = deps
  return withWorkFolder(home, async ({ folder: staged }) => {
    await stage(home, file, staged)
    await lockDatabase(deps)
    await deps.close()
    const replaced = join(home.root, REPLACED_FOLDER)
    mkdirSync(replaced, { recursive: true })
    const keptIn = mkdtempSync(join(replaced, `${new Date().toISOString().slice(0, 10)}-`))
    swap(home, staged, keptIn)
    deps.log.info(`Restored ${file}; what it replaced is in ${keptIn}`)
    return { keptIn }
  })
}

async function stage(home: Home, file: string, staged: string): Promise<void> {
  try {
    await unpack(file, staged)
    const manifest = join(staged, MANIFEST.name)
    if (!existsSync(manifest)) throw new Error(`it has no ${MANIFEST.name}`)
    const { format } = JSON.parse(readFileSync(manifest, 'utf8')) as { format: number }
    if (format > MANIFEST.format) throw fail('conflict', 'system.backupNewer', { file })
    const database = join(staged, basename(home.database))
    const report = lstatSync(database).isFile() ? await checkDatabase(database) : { damage: 'it has no database' }
    if ('damage' in report) throw new Error(report.damage)
    if (report.format > MIGRATIONS.length) throw fail('conflict', 'system.backupNewer', { file })
    turnRoutinesOff(database)
  } catch (error) {
    if (error instanceof PrenticeError || codeOf(error) === 'ENOSPC') throw error
    throw fail('invalid', 'system.notABackup', { file, cause: causeOf(error) })
  }
}

/** A backup does not know which runs came after it, and the computer that made it may still be running them. */
function turnRoutinesOff(file: string): void {
  const db = new Sqlite(file)
  try {
    if (db.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'routines'").get()) db.exec('DELETE FROM routines')
  } finally {
    db.close()
  }
}

/** Another process would go on writing to the database that was moved away. The lock lasts until this one closes. */
async function lockDatabase(deps: SystemDeps): Promise<void> {
  // A database that this process cannot open, no other has open either.
  if (!(await outcomeOf(() => deps.db)).ok) return
  const { db } = deps
  const patience = db.pragma('busy_timeout', { simple: true }) as number
  try {
    db.exec(
      'PRAGMA busy_timeout = 200; SELECT 1 FROM sqlite_schema; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT',
    )
  } catch (error) {
    db.pragma('locking_mode = NORMAL')
    if (codeOf(error)?.startsWith('SQLITE_BUSY')) throw fail('conflict', 'system.homeInUse')
  } finally {
    db.pragma(`busy_timeout = ${patience}`)
  }
}
