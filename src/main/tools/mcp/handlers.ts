import type { mcpMethods } from '../../../shared/contract/mcp.ts'
import type { Handlers } from '../../../shared/contract/method.ts'
import { fail } from '../../../shared/errors.ts'
import type { ToolsDeps } from '../deps.ts'
import type { McpSkill } from '../service.ts'
import { entryPrefix, signInState } from './oauth/names.ts'
import { endSignIns } from './oauth/sign-out.ts'
import { approvedServer } from './servers.ts'

export async function serverNamed({ tools, agents }: ToolsDeps, agentId: string, name: string): Promise<McpSkill> {
  const skill = (await tools.mcpSkills(await agents.current(agentId))).find((server) => server.name === name)
  if (!skill) throw fail('not-found', 'tools.errors.noSuchServer', { name })
  return skill
}

export function createMcpHandlers(deps: ToolsDeps): Handlers<typeof mcpMethods> {
  const waiting = new Map<string, { stop: AbortController; done: Promise<void> }>()

  async function cancel(key: string): Promise<void> {
    const signIn = waiting.get(key)
    waiting.delete(key)
    signIn?.stop.abort()
    await signIn?.done.catch(() => {})
  }

  return {
    async startMcpSignIn({ agentId, name }) {
      const connection = await (await serverNamed(deps, agentId, name)).connect()
      if (!signInState(deps.secrets, agentId, connection.server.config))
        throw fail('invalid', 'mcp.errors.usesNoSignIn', { server: name })
      const { SignInNeeded } = await import('./oauth/authorizer.ts')
      const { startSignIn } = await import('./oauth/sign-in.ts')
      await cancel(`${agentId}/${name}`)
      // Some servers list their tools to anyone, and want a sign-in only for calls.
      const challenge = await connection.list({ fresh: true }).then(
        () => ({}),
        (error: unknown) => (error instanceof SignInNeeded ? error.challenge : Promise.reject(error)),
      )
      const stop = new AbortController()
      const { link, done } = await startSignIn(deps, connection, challenge, stop.signal)
      // Its failure is for whoever waits, and nobody may.
      done.catch(() => {})
      waiting.set(`${agentId}/${name}`, { stop, done })
      return { link }
    },
    async awaitMcpSignIn({ agentId, name }) {
      const signIn = waiting.get(`${agentId}/${name}`)
      if (!signIn) throw fail('conflict', 'mcp.errors.signInCancelled', { server: name })
      await signIn.done
    },
    cancelMcpSignIn: ({ agentId, name }) => cancel(`${agentId}/${name}`),
    async signOutOfMcpServer({ agentId, name }) {
      const config = await approvedServer(deps, agentId, name)
      const skill = config.disabled ? undefined : await serverNamed(deps, agentId, name)
      const prefix = entryPrefix(agentId, config)
      await endSignIns(deps, (stored) => stored.filter((entry) => entry.startsWith(prefix)))
      skill?.existing()?.reset()
    },
    async mcpPrompts({ agentId, text }) {
      const servers = await deps.tools.mcpSkills(await deps.agents.current(agentId)).catch(() => [])
      return servers.length > 0 ? (await import('./prompts.ts')).completePrompts(servers, text) : []
    },
  }
}
