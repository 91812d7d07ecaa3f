import { fail, outcomeOf } from '../../shared/errors.ts'
import type { Invocation } from '../action.ts'

export const SHORTEST_PREFIX = 4

/** The item whose id begins with what was typed. Throws if there are several. */
export function byIdPrefix<Item extends { id: string }>(items: Item[], typed: string): Item | undefined {
  const matches = items.filter(({ id }) => id.startsWith(typed.toLowerCase()))
  if (matches.length > 1)
    throw fail('invalid', 'gate.cli.ambiguousId', { typed, ids: matches.map(({ id }) => id).join(', ') })
  return matches[0]
}

/** The id that was typed or, like a commit's, the one that begins so, among the agent's pending and rejected changes. */
export async function fullProposalId({ app, agentId }: Invocation, typed: string): Promise<string> {
  const { agents } = app.api
  if (typed.length < SHORTEST_PREFIX) return typed
  const exact = await outcomeOf(() => agents.proposal({ id: typed }))
  if (exact.ok || exact.failure.kind !== 'not-found') return typed
  const known = [...(await agents.pending({ agentId })), ...(await agents.discarded({ agentId }))]
  return byIdPrefix(known, typed)?.id ?? typed
}
