import {
  type Client,
  type Prompt,
  ProtocolError,
  type RequestOptions,
  SdkHttpError,
  SSEClientTransport,
  type Tool as ServerTool,
} from '@modelcontextprotocol/client'
import { codeOf, fail, messageOf, PrenticeError } from '../../../shared/errors.ts'
import { abortable } from '../../base/abortable.ts'
import type { Toolbox } from '../toolbox.ts'
import { answering, type Caller, Callers } from './callers.ts'
import type { ApprovedServer } from './config.ts'
import { authFailureOf, createAuthorizer } from './oauth/authorizer.ts'
import { openSession, type Session } from './session.ts'

/** Counted from the last sign of progress, and not while the user is being asked. */
const SILENCE_MS = 300_000
/** The longest that a timer can be. */
const NEVER_MS = 2 ** 31 - 1
const MAX_CAUSE_CHARS = 2000

export interface Listing {
  instructions: string
  tools: ServerTool[]
  prompts: Prompt[]
  hasResources: boolean
}

export type Request<Value> = (client: Client, options: RequestOptions) => Promise<Value>

/** One server. It starts when it is first needed, and again after it has ended. */
export interface Connection {
  readonly server: ApprovedServer
  /** Asks the server only the first time, after it has announced a change, or for a `fresh` one. */
  list(options?: { fresh: boolean }): Promise<Listing>
  /** What it listed last, if it has been asked. */
  listed(): Listing | undefined
  /** Throws `SignInNeeded` for a request that the server will take only after the user has signed in. */
  send<Value>(request: Request<Value>, caller: Caller): Promise<Value>
  /** Drops the session and the listing, which may belong to another account. Requests under way finish. */
  reset(): void
  close(): Promise<void>
}

export function createConnection(toolbox: Toolbox, server: ApprovedServer): Connection {
  const { deps } = toolbox
  const { name, settings } = server
  const authorizer = createAuthorizer(deps, server)
  /** Those that are open. */
  const sessions = new Map<Session, Callers>()
  let current: Session | undefined
  let listing: Promise<Listing> | undefined
  let listed: Listing | undefined

  function start(): Session {
    const callers = new Callers()
    const session: Session = openSession(toolbox, settings, authorizer, {
      onClose: () => retire(session),
      onListChanged: () => void (listing = undefined),
      onElicit: (request, signal) => callers.elicit(request, signal),
    })
    sessions.set(session, callers)
    session.ready.catch(() => retire(session))
    return session
  }

  /** No new request goes to it, and it is closed once the last has ended. */
  function retire(session: Session): void {
    if (current === session) current = undefined
    if (sessions.get(session)?.size !== 0) return
    sessions.delete(session)
    session.close().catch((error: unknown) => deps.log.error(`Closing the MCP server ${name} failed`, error))
  }

  async function attempt<Value>(request: Request<Value>, given: Caller, mayResend: boolean): Promise<Value> {
    const session = (current ??= start())
    const callers = sessions.get(session)
    const caller = { ...given }
    const silence = new AbortController()
    const timer = setTimeout(() => (callers?.isAsked(caller) ? timer.refresh() : silence.abort()), SILENCE_MS)
    const signal = AbortSignal.any([given.signal, silence.signal])
    let client: Client | undefined
    callers?.add(caller)
    try {
      client = await abortable(session.ready, signal)
      const options = { signal, timeout: NEVER_MS, onprogress: () => timer.refresh() }
      return await answering.run(caller, request, client, options)
    } catch (error) {
      given.signal.throwIfAborted()
      if (silence.signal.aborted)
        throw fail('failed', 'mcp.errors.silent', { server: name, seconds: SILENCE_MS / 1000 })
      if (client && isExpired(error, client)) {
        retire(session)
        // The server refused the request unread, so it cannot run twice.
        if (mayResend) return await attempt(request, given, false)
      }
      throw authFailureOf(error, server) ?? failureOf(error, session, client)
    } finally {
      clearTimeout(timer)
      callers?.delete(caller)
      if (current !== session) retire(session)
    }
  }

  function failureOf(error: unknown, session: Session, client: Client | undefined): unknown {
    if (error instanceof PrenticeError) return error
    const { redact } = deps.secrets
    const cause = redact(describe(error)).slice(0, MAX_CAUSE_CHARS)
    const lastWords = redact(session.lastWords())
    if (client?.transport) {
      // The older transport cannot resume, so the next request opens it anew.
      if (client.transport instanceof SSEClientTransport && !(error instanceof ProtocolError)) retire(session)
      return fail('failed', 'mcp.errors.failed', { server: name, cause })
    }
    if (client) return fail('failed', 'mcp.errors.stopped', { server: name, cause, lastWords })
    if (codeOf(error) === 'ENOENT')
      return fail('failed', 'tools.errors.noProgram', { server: name, program: redact(settings.command ?? '') })
    return fail('failed', 'tools.errors.serverFailed', { server: name, cause: cause + lastWords })
  }

  function send<Value>(request: Request<Value>, caller: Caller): Promise<Value> {
    const run = (): Promise<Value> => attempt(request, caller, true)
    return settings.command ? deps.agents.whileUnsandboxed(run) : run()
  }

  return {
    server,
    list(options) {
      if (listing && !options?.fresh) return listing
      const asked = (listing = send(listingOf, { signal: deps.closing }))
      asked.then(
        (answer) => listing === asked && (listed = answer),
        () => listing === asked && (listing = undefined),
      )
      return asked
    },
    listed: () => listed,
    send,
    reset() {
      listing = listed = undefined
      if (current) retire(current)
    },
    async close() {
      await Promise.all([authorizer.idle(), ...[...sessions.keys()].map((session) => session.close())])
    },
  }
}

async function listingOf(client: Client, options: RequestOptions): Promise<Listing> {
  const fresh = { ...options, onprogress: undefined, cacheMode: 'refresh' } as const
  const [{ tools }, { prompts }] = await Promise.all([
    client.listTools(undefined, fresh),
    // Many servers declare prompts and have no way to list them.
    client.listPrompts(undefined, fresh).catch(() => ({ prompts: [] })),
  ])
  return {
    instructions: client.getInstructions() ?? '',
    tools: [...new Map(tools.map((tool) => [tool.name, tool])).values()],
    prompts,
    hasResources: Boolean(client.getServerCapabilities()?.resources),
  }
}

/** The specification says 404, and servers that follow the SDK's example say 400. */
function isExpired(error: unknown, client: Client): boolean {
  if (client.transport instanceof SSEClientTransport) return /^Error POSTing.*?\(HTTP 404\)/.test(messageOf(error))
  if (!(error instanceof SdkHttpError) || !client.transport?.sessionId) return false
  return error.status === 404 || (error.status === 400 && /session|not initialized/i.test(error.message))
}

function describe(error: unknown): string {
  if (error instanceof SdkHttpError) return `HTTP ${error.status}. ${error.message}`
  // Node's own message for every network error is "fetch failed".
  return error instanceof TypeError && error.cause ? `${error.message} (${messageOf(error.cause)})` : messageOf(error)
}
