import { join } from 'node:path'
import { waitFor } from '../../../checkpoints/store/store.ts'
import { tryLock } from '../../../storage/process-lock.ts'
import type { ToolsDeps } from '../../deps.ts'

/** Tokens change one at a time across all processes: a refresh token may be good for one use only. */
export async function whileLocked<Value>({ home }: ToolsDeps, work: () => Value | Promise<Value>): Promise<Value> {
  const release = await waitFor(() => tryLock(join(home.root, 'locks', 'mcp-sign-in'), 0))
  try {
    return await work()
  } finally {
    release()
  }
}

export function deleteUnder({ secrets }: ToolsDeps, prefix: string, except?: string): void {
  for (const name of secrets.names()) {
    if (name.startsWith(prefix) && !(except && name.startsWith(except))) secrets.delete(name)
  }
}
