import { supply } from '../base/needs.ts'
import { isSignInName } from '../settings/sign-in-names.ts'
import { TOOLS_NEEDS } from '../tools/deps.ts'
import type { LinkedCore } from './wiring.ts'

/** Any change to an agent can remove an MCP server, also in a process that never uses one. Its tokens then go too. */
export function forgetSignInsOnChange(core: LinkedCore): () => Promise<unknown> {
  let working: Promise<unknown> = Promise.resolve()
  async function forget(): Promise<void> {
    if (!core.secrets.names().some(isSignInName)) return
    await (await import('../tools/mcp/oauth/stale.ts')).forgetStaleSignIns(supply(TOOLS_NEEDS, core))
  }
  for (const event of ['agents.committed', 'agents.listChanged'] as const) {
    core.events.on(event, () => {
      working = working.then(forget).catch((error: unknown) => core.log.error('Deleting MCP tokens failed', error))
    })
  }
  return () => working
}
