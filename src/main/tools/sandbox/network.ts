import { once } from 'node:events'
import { connect, isIPv6 } from 'node:net'
import { messageOf } from '../../../shared/errors.ts'
import { phrase } from '../../../shared/i18n/phrase.ts'
import { hostRequest } from '../permissions/host-access.ts'
import type { Permissions } from '../permissions/permissions.ts'
import type { ToolContext } from '../../base/tool.ts'
import { isLoopback } from '../web/address.ts'
import { coversHost, type Endpoint } from '../web/host-rules.ts'

/** More than this from one command are refused unasked. */
const MAX_HOSTS_PER_COMMAND = 100

/** Decides the connections of one command, asking once for each host. */
export interface NetworkJudge {
  mayConnect(host: string, port: number): Promise<boolean>
  isWaitingForUser(): boolean
  /** For the model: what was refused, and why. Waits for questions that are still open. */
  refusals(): Promise<string[]>
}

export function createNetworkJudge(permissions: Permissions, open: string[], context: ToolContext): NetworkJudge {
  const verdicts = new Map<string, Promise<string | undefined>>()
  let waiting = 0

  async function refusalOf(endpoint: Endpoint, subject: string): Promise<string | undefined> {
    waiting++
    try {
      const request = hostRequest(endpoint, { title: phrase('tools.ask.connect'), subject })
      if (isLoopback(endpoint.host) && !(await isListening(endpoint))) {
        return `Nothing outside the sandbox listens on ${subject}. To reach a server that the command itself started, call it localhost or set no_proxy=${endpoint.host}.`
      }
      await permissions.require(request, context)
      return undefined
    } catch (error) {
      return `The connection to ${subject} was refused. ${messageOf(error)}`
    } finally {
      waiting--
    }
  }

  return {
    async mayConnect(name, port) {
      const endpoint = { host: isIPv6(name) ? `[${name}]` : name.toLowerCase().replace(/\.$/, ''), port }
      if (open.some((rule) => coversHost(rule, endpoint))) return true
      const subject = `${endpoint.host}:${port}`
      if (!verdicts.has(subject)) {
        if (verdicts.size >= MAX_HOSTS_PER_COMMAND) return false
        verdicts.set(subject, refusalOf(endpoint, subject))
      }
      return (await verdicts.get(subject)) === undefined
    },
    isWaitingForUser: () => waiting > 0,
    refusals: async () => (await Promise.all(verdicts.values())).filter((refusal) => refusal !== undefined),
  }
}

/** A test suite talks to its own servers on ever new ports, and the user must not be asked about each. */
async function isListening({ host, port }: Endpoint): Promise<boolean> {
  const socket = connect(port, host.replace(/^\[|\]$/g, ''))
  try {
    await once(socket, 'connect')
    return true
  } catch {
    return false
  } finally {
    socket.destroy()
  }
}
