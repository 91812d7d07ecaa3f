import { agentMethods } from '../../shared/contract/agents.ts'
import type { Handlers, Methods } from '../../shared/contract/method.ts'
import type { Core } from '../core/core.ts'
import { lazy } from '../base/lazy.ts'
import { listAgents } from './listing.ts'

export const methods = agentMethods

/** Every launch lists the agents. The other methods bring git, YAML and diffs with them, and so load on first use. */
export function createHandlers(core: Core): Handlers<typeof methods> {
  const load = lazy(async () => (await import('./deferred-handlers.ts')).createHandlers(core) as Handlers<Methods>)
  const deferred = Object.keys(methods).map((name): [string, Handlers<Methods>[string]] => [
    name,
    async (input, caller) => (await load())[name]?.(input, caller),
  ])
  return { ...(Object.fromEntries(deferred) as Handlers<typeof methods>), list: () => listAgents(core.agents.gate) }
}
