import { PrenticeError } from '../../../../shared/errors.ts'
import { isSignInName, SIGN_IN_PREFIX } from '../../../settings/sign-in-names.ts'
import type { ToolsDeps } from '../../deps.ts'
import { serversIn } from '../config.ts'
import { approvedText } from '../servers.ts'
import { entryPrefix } from './names.ts'
import { endSignIns } from './sign-out.ts'

/** Signs out of servers that were removed or have another address, and of those of agents that are gone. */
export function forgetStaleSignIns(deps: ToolsDeps): Promise<void> {
  return endSignIns(deps, async (stored) => {
    const agentOf = (name: string): string => name.slice(SIGN_IN_PREFIX.length).split(':', 1).join()
    const stale: string[] = []
    for (const [agentId, names] of Map.groupBy(stored.filter(isSignInName), agentOf)) {
      const prefixes = serversIn(await configOf(deps, agentId)).map((server) => entryPrefix(agentId, server))
      stale.push(...names.filter((name) => !prefixes.some((prefix) => name.startsWith(prefix))))
    }
    return stale
  })
}

async function configOf(deps: ToolsDeps, agentId: string): Promise<string> {
  try {
    return await approvedText(deps, agentId)
  } catch (error) {
    if (error instanceof PrenticeError && error.failure.kind === 'not-found') return ''
    throw error
  }
}
