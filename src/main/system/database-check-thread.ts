import { parentPort, workerData } from 'node:worker_threads'
import Sqlite from 'better-sqlite3'
import { messageOf } from '../../shared/errors.ts'
import type { DatabaseReport } from './database-check.ts'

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

parentPort?.postMessage(check(workerData as string))
