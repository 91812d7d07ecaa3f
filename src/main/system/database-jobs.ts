// What reads every page of a database runs in a thread, since years of chats take seconds.
import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { entryPath } from '../base/entries.ts'

export type DatabaseReport = { format: number } | { damage: string }

export interface DatabaseJob {
  file: string
  copyTo?: string
  secrets?: string[]
}

/** SQLite's errors do not pass between threads whole. */
export interface CopyFailure {
  message: string
  code?: string
}

async function inThread<Answer>(job: DatabaseJob): Promise<Answer> {
  const [answer] = await once(new Worker(entryPath('database-jobs'), { workerData: job }), 'message')
  return answer as Answer
}

export const checkDatabase = (file: string): Promise<DatabaseReport> => inThread({ file })

/** Copies a consistent snapshot of the database, whatever is written meanwhile. */
export async function copyDatabase(file: string, copyTo: string, secrets?: string[]): Promise<void> {
  const failure = await inThread<CopyFailure | undefined>({ file, copyTo, secrets })
  if (failure) throw Object.assign(new Error(failure.message), { code: failure.code })
}
