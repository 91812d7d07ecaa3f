import { join } from 'node:path'
import { PrenticeError } from '../../../../shared/errors.ts'
import { MCP_SERVERS } from '../../../agents/paths.ts'
import { waitFor } from '../../../checkpoints/store/store.ts'
import { isSignInName, SIGN_IN_PREFIX } from '../../../settings/sign-in-names.ts'
import { tryLock } from '../../../storage/process-lock.ts'
import type { ToolsDeps } from '../../deps.ts'
import { serversIn } from '../config.ts'
import { entryPrefix } from './names.ts'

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

/** Deletes the tokens of servers that were removed or have another address, and of agents that are gone. */
export function forgetStaleSignIns(deps: ToolsDeps): Promise<void> {
  return whileLocked(deps, async () => {
    const agentOf = (name: string): string => name.slice(SIGN_IN_PREFIX.length).split(':', 1).join()
    for (const [agentId, names] of Map.groupBy(deps.secrets.names().filter(isSignInName), agentOf)) {
      const prefixes = serversIn(await configOf(deps, agentId)).map((server) => entryPrefix(agentId, server))
      for (const name of names) if (!prefixes.some((prefix) => name.startsWith(prefix))) deps.secrets.delete(name)
    }
  })
}

async function configOf({ agents }: ToolsDeps, agentId: string): Promise<string> {
  try {
    return (await (await agents.current(agentId)).read(MCP_SERVERS)) ?? ''
  } catch (error) {
    if (error instanceof PrenticeError && error.failure.kind === 'not-found') return ''
    throw error
  }
}
