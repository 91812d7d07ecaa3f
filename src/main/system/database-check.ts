import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { entryPath } from '../core/entries.ts'

export type DatabaseReport = { format: number } | { damage: string }

/** Reads every page of a database, in a thread, since years of chats take seconds. */
export async function checkDatabase(file: string): Promise<DatabaseReport> {
  const [report] = await once(new Worker(entryPath('database-check'), { workerData: file }), 'message')
  return report as DatabaseReport
}
