import { once } from 'node:events'
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs'
import { createServer, type Server, type Socket } from 'node:net'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { resourcesDir } from '../../base/entries.ts'

/** The command can stop the bridge's script, and must not hold up the rest of the chat that way. */
const ANSWER_MS = 3000
const MAX_ANSWER_CHARS = 1_000_000
const RELAY_CHECKS = 50
/** Where the sandbox library's proxy listens inside. */
const PROXY_PORTS = [1080, 3128]

export interface Listener {
  port: number
  address: string
}

/**
 * Leads connections into and out of one command's network, through `bridge.sh`. Prentice only ever listens, in a
 * folder that the command cannot change, so nothing that the command does can point it at another socket.
 */
export interface Bridge {
  /** To be mounted read-only. */
  folder: string
  script: string
  /** Resolves when the script has called in. */
  ready: Promise<void>
  isReady(): boolean
  /** Lets the command start. */
  openGate(): void
  /** What the command itself listens on. Nothing if the script did not answer. */
  listeners(): Promise<Listener[] | undefined>
  /** Connects a client to one of those. */
  dial(listener: Listener, client: Socket): void
  /** Makes exactly these ports answer at the command's `localhost`. */
  relay(ports: number[], accept: (port: number, client: Socket) => void): Promise<void>
  close(): void
}

export async function openBridge(parent: string): Promise<Bridge> {
  const folder = mkdtempSync(join(parent, 'bridge-'))
  const script = join(folder, 'bridge.sh')
  copyFileSync(join(resourcesDir, 'sandbox/bridge.sh'), script)
  const servers = new Map<string, Server>()
  const sockets = new Set<Socket>()
  const relayed = new Set<number>()
  const dialling = new Map<number, Socket[]>()
  const answers: ((text: string | undefined) => void)[] = []
  const [ready, gate] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()]
  let orders: Socket | undefined
  let isClosed = false

  function own(socket: Socket): Socket {
    sockets.add(socket)
    return socket.on('error', () => {}).once('close', () => sockets.delete(socket))
  }

  function listen(name: string, accept: (socket: Socket) => void): Server {
    const server = servers.get(name) ?? createServer({ allowHalfOpen: true }, (socket) => accept(own(socket)))
    if (!servers.has(name) && !isClosed) servers.set(name, server.on('error', () => {}).listen(join(folder, name)))
    return server
  }

  function takeOrders(socket: Socket): void {
    if (orders) return void socket.destroy()
    orders = socket
    let unread = ''
    socket.setEncoding('latin1').on('data', (text: string) => {
      const finished = (unread + text).split('.\n')
      unread = finished.pop() ?? ''
      for (const answer of finished) answers.shift()?.(answer)
      if (unread.length > MAX_ANSWER_CHARS) socket.destroy()
    })
    socket.once('end', () => socket.destroy())
    socket.once('close', () => answers.splice(0).forEach((answer) => answer(undefined)))
    ready.resolve()
  }

  async function order(line: string): Promise<string | undefined> {
    if (!orders?.writable) return undefined
    orders.write(`${line}\n`)
    const answered = new Promise<string | undefined>((resolve) => answers.push(resolve))
    return Promise.race([answered, sleep(ANSWER_MS, undefined, { ref: false })])
  }

  async function list(): Promise<Listener[] | undefined> {
    const table = await order('list')
    return table === undefined ? undefined : listenersIn(table)
  }

  const holdAtGate = (socket: Socket): void => void gate.promise.then(() => socket.destroy())
  await Promise.all([listen('orders', takeOrders), listen('gate', holdAtGate)].map((one) => once(one, 'listening')))

  return {
    folder,
    script,
    ready: ready.promise,
    isReady: () => orders !== undefined,
    openGate: gate.resolve,
    listeners: async () => (await list())?.filter(({ port }) => !relayed.has(port) && !PROXY_PORTS.includes(port)),
    dial({ port, address }, client) {
      if (!orders?.writable) return void client.destroy()
      const waiting = dialling.get(port) ?? []
      dialling.set(port, waiting)
      waiting.push(own(client))
      listen(`dial-${port}`, (server) => splice(server, waiting.shift()))
      orders.write(`dial ${port} ${address}\n`)
      answers.push(() => {})
    },
    async relay(ports, accept) {
      for (const port of [...relayed].filter((old) => !ports.includes(old))) {
        await order(`drop ${port}`)
        relayed.delete(port)
      }
      const added = ports.filter((port) => !relayed.has(port))
      for (const port of added) {
        relayed.add(port)
        listen(`relay-${port}`, (client) => accept(port, client))
        await order(`relay ${port}`)
      }
      for (let checks = 0; added.length > 0 && checks < RELAY_CHECKS; checks++) {
        const open = (await list())?.map(({ port }) => port)
        if (!open || added.every((port) => open.includes(port))) return
        await sleep(10)
      }
    },
    close() {
      isClosed = true
      for (const server of servers.values()) server.close()
      for (const socket of sockets) socket.destroy()
      rmSync(folder, { recursive: true, force: true })
    },
  }
}

function splice(one: Socket, other: Socket | undefined): void {
  if (!other || other.destroyed) return void one.destroy()
  one.pipe(other).pipe(one)
  one.once('close', () => other.destroySoon())
  other.once('close', () => one.destroySoon())
}

/** From lines of `/proc/net/tcp` and `tcp6`, where an IPv4 address is in hexadecimal, last byte first. */
function listenersIn(table: string): Listener[] {
  const found = new Map<number, string>()
  for (const [, hex = '', port = ''] of table.matchAll(/^ *\d+: ([\dA-F]{8}|[\dA-F]{32}):([\dA-F]{4}) /gm)) {
    const isIPv4 = hex.length === 8 || hex.slice(16, 24) === 'FFFF0000'
    const bytes = [...Buffer.from(hex.slice(-8), 'hex')].reverse()
    const address = isIPv4 ? (bytes[0] === 127 ? bytes.join('.') : '127.0.0.1') : '[::1]'
    if (!found.has(Number.parseInt(port, 16))) found.set(Number.parseInt(port, 16), address)
  }
  return [...found].map(([port, address]) => ({ port, address }))
}
