import { join } from 'node:path'
import { createApp } from '../../src/main/app.ts'
import { writeFiles } from '../../src/testing/world.ts'
import { configurePi, piCommand, prentice, type Seat } from '../peers/contenders.ts'
import type { ScriptedChat } from './chats.ts'

/** A program that is set up for one chat. Each turn is a new process, which is how pi takes up a memory or a skill. */
export interface Player {
  name: 'Prentice' | 'pi'
  env: NodeJS.ProcessEnv
  command(message: string, isFirst: boolean): string[]
  afterTurn?(): Promise<void>
}

export async function prenticePlayer(seat: Seat, chat: ScriptedChat, pageHost: string): Promise<Player> {
  const env = { ...prentice.configure(seat), PRENTICE_CONTEXT_WINDOW: String(chat.contextWindow) }
  async function asOwner(work?: (api: ReturnType<typeof createApp>['api']) => Promise<unknown>): Promise<void> {
    const { api, close } = createApp({ userHome: seat.home, cwd: seat.cwd, env })
    await work?.(api)
    for (const { id, hash } of await api.agents.pending({})) await api.agents.apply({ id, hash, confirmHighRisk: true })
    await close()
  }
  await asOwner(async ({ agents, tools }) => {
    const changes = [{ path: 'tools/permissions.yaml', content: `hosts: ['${pageHost}']\n` }]
    await agents.propose({ agentId: 'default', intent: 'Allow the page', changes })
    if (chat.mcpServers) {
      await tools.addMcpServers({
        agentId: 'default',
        config: JSON.stringify({ mcpServers: chat.mcpServers(seat.cwd) }),
      })
    }
  })
  await prentice.settle?.(seat)
  return {
    name: 'Prentice',
    env,
    command: (message) => [...prentice.command(message, { resume: true }), '--allow', 'files,shell,web,mcp'],
    afterTurn: asOwner,
  }
}

export function piPlayer(seat: Seat, { contextWindow, mcpServers }: ScriptedChat, peers: string): Player {
  if (mcpServers)
    writeFiles(join(seat.home, '.pi/agent'), { 'mcp.json': JSON.stringify({ mcpServers: mcpServers(seat.cwd) }) })
  return {
    name: 'pi',
    env: configurePi(seat, contextWindow),
    command: (message, isFirst) => [...piCommand(peers), ...(isFirst ? [] : ['-c']), '-p', message],
  }
}
