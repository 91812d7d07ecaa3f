import { lookup } from 'node:dns/promises'
import { once } from 'node:events'
import { connect, isIPv6 } from 'node:net'
import { messageOf } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { Refusal } from '../../base/define-tool.ts'
import { hostRequest } from '../permissions/host-access.ts'
import type { Permissions } from '../permissions/permissions.ts'
import { isRegistry, registriesRequest } from '../permissions/registries.ts'
import type { ToolContext } from '../../base/tool.ts'
import { isLoopback, reachOf, withoutBrackets } from '../web/address.ts'
import { coversHost, type Endpoint } from '../web/host-rules.ts'

/** More than this from one command are refused unasked. */
const MAX_HOSTS_PER_COMMAND = 100

/** A connection that is allowed comes with the private addresses, as `address:port`, that its name may lead to. */
export type Verdict = false | { privateAddresses: string[] }

/** Decides the connections of one command, asking once for each host. */
export interface NetworkJudge {
  mayConnect(host: string, port: number): Promise<Verdict>
  isWaitingForUser(): boolean
  /** For the model: what was refused, and why. Waits for questions that are still open. */
  refusals(): Promise<string[]>
}

export interface JudgeOptions {
  /** Whether one of the chat's jobs listens there. */
  isOwnServer?(endpoint: Endpoint): boolean
  onRefusal?(note: string): void
}

export function createNetworkJudge(
  permissions: Pick<Permissions, 'require' | 'isGranted'>,
  open: string[],
  context: ToolContext,
  { isOwnServer, onRefusal }: JudgeOptions = {},
): NetworkJudge {
  const subjects = new Set<string>()
  const verdicts = new Map<string, Promise<Verdict>>()
  const refusals = new Map<string, string>()
  let registries: Promise<void> | undefined
  let waiting = 0

  async function judge(endpoint: Endpoint, subject: string): Promise<Verdict> {
    const { host, port } = endpoint
    const admit = async (one: Endpoint): Promise<void> => {
      if (open.some((rule) => coversHost(rule, one))) return
      const request = hostRequest(one, { title: phrase('tools.ask.connect'), subject })
      if (isLoopback(one.host) && !(await isListening(one))) {
        throw new Error(
          `Nothing outside the sandbox listens there. To reach a server that the command itself started, call it localhost or set no_proxy=${host}.`,
        )
      }
      if (!isRegistry(one)) return permissions.require(request, context)
      // A rule for one registry's host says nothing about the others.
      if (await permissions.isGranted(request, context)) return
      registries ??= permissions.require(registriesRequest(), context).catch((error: unknown) => {
        if (!(error instanceof Refusal)) registries = undefined
        throw error
      })
      return registries
    }
    waiting++
    try {
      // The name is approved first, since even looking it up sends it out.
      await admit(endpoint)
      const found = reachOf(host) === 'public' ? await lookup(host, { all: true }).catch(() => []) : []
      const local = found
        .map(({ address, family }) => (family === 6 ? `[${address}]` : address))
        .filter((address) => reachOf(address) !== 'public')
      for (const address of local) await admit({ host: address, port })
      refusals.delete(subject)
      return { privateAddresses: local.map((address) => `${address}:${port}`) }
    } catch (error) {
      const note = `The connection to ${subject} was refused. ${messageOf(error)}`
      refusals.set(subject, note)
      onRefusal?.(note)
      // Only the user's no stands: a server may come up later, and someone may be there to ask.
      if (!(error instanceof Refusal)) setImmediate(() => verdicts.delete(subject))
      return false
    } finally {
      waiting--
    }
  }

  return {
    async mayConnect(name, port) {
      const endpoint = { host: isIPv6(name) ? `[${name}]` : name.toLowerCase().replace(/\.$/, ''), port }
      const subject = `${endpoint.host}:${port}`
      if (isOwnServer?.(endpoint)) return { privateAddresses: [] }
      if (subjects.size < MAX_HOSTS_PER_COMMAND) subjects.add(subject)
      if (subjects.has(subject) && !verdicts.has(subject)) verdicts.set(subject, judge(endpoint, subject))
      return verdicts.get(subject) ?? false
    },
    isWaitingForUser: () => waiting > 0,
    refusals: () => Promise.all(verdicts.values()).then(() => [...refusals.values()]),
  }
}

/** A test suite talks to its own servers on ever new ports, and the user must not be asked about each. */
async function isListening({ host, port }: Endpoint): Promise<boolean> {
  const socket = connect(port, withoutBrackets(host))
  try {
    await once(socket, 'connect')
    return true
  } catch {
    return false
  } finally {
    socket.destroy()
  }
}
