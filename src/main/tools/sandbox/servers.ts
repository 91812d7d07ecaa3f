import type { Socket } from 'node:net'
import type { Log } from '../../base/log.ts'
import { createQueues } from '../../base/queues.ts'
import type { Endpoint } from '../web/host-rules.ts'
import { type Bridge, type Listener, openBridge } from './bridge.ts'
import { type Published, publish } from './publish.ts'

const MAX_SERVERS_PER_JOB = 10
/** A server that restarts when its files change keeps its address. */
const RESTART_MS = 3000
/** How often a job is asked for its ports: while it starts, and from then on. */
const POLL = { startingMs: 200, startsWithinMs: 20_000, laterMs: 1500 }

/** `port` is where the chat's commands reach it, and `hostPort` where this computer's programs do. */
export interface JobServer {
  port: number
  hostPort: number
}

export type ServersListener = (servers: JobServer[]) => void

interface Member {
  chatId: string
  bridge: Bridge
  servers: Map<number, Listener & { published: Published; seenAt: number }>
  /** Only a job has this, and only a job's servers are shared. */
  onServers?: ServersListener
}

/** On Linux, shares the servers of a chat's jobs with its other commands and with the user's browser. */
export interface Servers {
  /** Gives the bridge for a command that is about to start, unless it needs none. Close it when the command ends. */
  join(chatId: string, onServers?: ServersListener): Promise<Pick<Bridge, 'folder' | 'script' | 'close'> | undefined>
  /** Whether this address on this computer leads, right now, to one of the chat's own servers. */
  isOwn(chatId: string, endpoint: Endpoint): boolean
}

export function createServers(tempRoot: () => string, log: Log): Servers {
  const members = new Set<Member>()
  const inTurn = createQueues()
  const membersOf = (chatId: string): Member[] => [...members].filter((member) => member.chatId === chatId)

  async function updateServers(member: Member): Promise<void> {
    const { bridge, servers } = member
    const listeners = await bridge.listeners()
    if (!listeners) return
    const before = [...servers.keys()].join()
    for (const listener of listeners) {
      const { port } = listener
      const dial = (client: Socket): void => bridge.dial(servers.get(port) ?? listener, client)
      if (!servers.has(port) && servers.size >= MAX_SERVERS_PER_JOB) continue
      const published = servers.get(port)?.published ?? (await publish(port, dial))
      if (!members.has(member)) return published.close()
      servers.set(port, { ...listener, published, seenAt: Date.now() })
    }
    for (const { port, published, seenAt } of servers.values()) {
      if (seenAt > Date.now() - RESTART_MS) continue
      published.close()
      servers.delete(port)
    }
    if ([...servers.keys()].join() === before) return
    member.onServers?.([...servers].map(([port, { published }]) => ({ port, hostPort: published.port })))
  }

  function connect(chatId: string, port: number, client: Socket): void {
    const owner = membersOf(chatId).find(({ servers }) => servers.has(port))
    const server = owner?.servers.get(port)
    if (server) owner?.bridge.dial(server, client)
    else client.destroy()
  }

  const update = (chatId: string): Promise<void> =>
    inTurn(chatId, async () => {
      const started = membersOf(chatId).filter(({ bridge }) => bridge.isReady())
      await Promise.all(started.filter(({ onServers }) => onServers).map(updateServers))
      const ports = [...new Set(membersOf(chatId).flatMap(({ servers }) => [...servers.keys()]))]
      const accept = (port: number, client: Socket): void => connect(chatId, port, client)
      const othersOf = ({ servers }: Member): number[] => ports.filter((port) => !servers.has(port))
      await Promise.all(started.map((member) => member.bridge.relay(othersOf(member), accept)))
    }).catch((error: unknown) => log.error("Sharing a job's server failed", error))

  function poll(member: Member, startedAt: number): void {
    const wait = Date.now() - startedAt < POLL.startsWithinMs ? POLL.startingMs : POLL.laterMs
    const next = (): unknown => members.has(member) && update(member.chatId).then(() => poll(member, startedAt))
    setTimeout(next, wait).unref()
  }

  return {
    async join(chatId, onServers) {
      const isNeeded = onServers || membersOf(chatId).some((other) => other.onServers)
      if (process.platform !== 'linux' || !isNeeded) return undefined
      const bridge = await openBridge(tempRoot())
      const member: Member = { chatId, bridge, servers: new Map(), onServers }
      members.add(member)
      void bridge.ready.then(() => update(chatId)).then(bridge.openGate)
      if (onServers) poll(member, Date.now())
      return {
        ...bridge,
        close() {
          members.delete(member)
          bridge.close()
          for (const { published } of member.servers.values()) published.close()
          if (member.servers.size > 0) void update(chatId)
        },
      }
    },
    isOwn: (chatId, { host, port }) =>
      ['127.0.0.1', '[::1]'].includes(host) &&
      membersOf(chatId).some(({ servers }) => [...servers.values()].some(({ published }) => published.port === port)),
  }
}
