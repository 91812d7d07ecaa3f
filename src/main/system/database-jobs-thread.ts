import { parentPort, workerData } from 'node:worker_threads'
import Sqlite from 'better-sqlite3'
import { codeOf, messageOf } from '../../shared/errors.ts'
import { eraseSecrets } from '../storage/erase.ts'
import type { CopyFailure, DatabaseJob, DatabaseReport } from './database-jobs.ts'

function check(file: string): DatabaseReport {
  let db: Sqlite.Database | undefined
  try {
    db = new Sqlite(file, { readonly: true, fileMustExist: true })
    const verdict = db.pragma('quick_check(1)', { simple: true }) as string
    return verdict === 'ok' ? { format: db.pragma('user_version', { simple: true }) as number } : { damage: verdict }
  } catch (error) {
    return { damage: messageOf(error) }
  } finally {
    db?.close()
  }
}

async function copy(file: string, to: string, secrets?: string[]): Promise<CopyFailure | undefined> {
  let db: Sqlite.Database | undefined
  try {
    db = new Sqlite(file, { readonly: true, fileMustExist: true })
    // In one step, since between steps any write to the database would start the copy again.
    await db.backup(to, { progress: () => Infinity })
    if (secrets) {
      db.close()
      db = new Sqlite(to)
      // If this fails, the copy is thrown away.
      db.pragma('journal_mode = DELETE')
      db.pragma('synchronous = OFF')
      eraseSecrets(db, secrets)
    }
    return undefined
  } catch (error) {
    return { message: messageOf(error), code: codeOf(error) }
  } finally {
    db?.close()
  }
}

const { file, copyTo, secrets } = workerData as DatabaseJob
if (copyTo) void copy(file, copyTo, secrets).then((failure) => parentPort?.postMessage(failure))
else parentPort?.postMessage(check(file))
