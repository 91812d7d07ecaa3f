import type { Api } from './contract/index.ts'
import { fail, outcomeOf } from './errors.ts'

/** The agent that has this version. A chat can change its agent, so that one is only `likely` to have written a reply. */
export async function agentOfVersion({ agents }: Pick<Api, 'agents'>, commit: string, likely: string): Promise<string> {
  const has = async (agentId: string) => (await outcomeOf(() => agents.version({ agentId, commit }))).ok
  if (await has(likely)) return likely
  for (const { id } of await agents.list()) if (id !== likely && (await has(id))) return id
  throw fail('not-found', 'evidence.errors.authorGone')
}
