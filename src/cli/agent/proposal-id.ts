import { fail, outcomeOf } from '../../shared/errors.ts'
import type { Invocation } from '../action.ts'

const SHORTEST_PREFIX = 4

/** The id that was typed or, like a commit's, the one that begins so, among the agent's pending and rejected changes. */
export async function fullProposalId({ app, agentId }: Invocation<object>, typed: string): Promise<string> {
  const { agents } = app.api
  if (typed.length < SHORTEST_PREFIX) return typed
  const exact = await outcomeOf(() => agents.proposal({ id: typed }))
  if (exact.ok || exact.failure.kind !== 'not-found') return typed
  const known = [...(await agents.pending({ agentId })), ...(await agents.discarded({ agentId }))]
  const ids = known.map(({ id }) => id).filter((id) => id.startsWith(typed.toLowerCase()))
  if (ids.length > 1) throw fail('invalid', 'gate.cli.ambiguousId', { typed, ids: ids.join(', ') })
  return ids[0] ?? typed
}
