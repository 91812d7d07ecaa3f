import {
  Client,
  type ElicitRequestParams,
  type ElicitResult,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  type Transport,
  type VersionNegotiationOptions,
} from '@modelcontextprotocol/client'
import manifest from '../../../../package.json' with { type: 'json' }
import { createOutput } from '../shell/output.ts'
import type { Toolbox } from '../toolbox.ts'
import type { ServerSettings } from './config.ts'
import type { Authorizer } from './oauth/authorizer.ts'
import { repaired } from './repair.ts'
import { httpTransport, stdioTransport } from './transport.ts'

/** The first start through `npx` or `uvx` downloads the server. */
const START_TIMEOUT_MS = 120_000
/** An older HTTP server may never answer the question of which revisions it speaks. */
const PROBE_TIMEOUT_MS = 20_000
const MAX_PAGES = 200
const STDERR_TAIL_BYTES = 1500

export interface SessionEvents {
  onClose(): void
  onListChanged(): void
  onElicit(request: ElicitRequestParams, signal: AbortSignal): Promise<ElicitResult>
}

/** One run of a server's program, or one session with its address. */
export interface Session {
  ready: Promise<Client>
  /** The end of what the program wrote to stderr, on a line of its own. */
  lastWords(): string
  close(): Promise<void>
}

export function openSession(
  toolbox: Toolbox,
  settings: ServerSettings,
  authorizer: Authorizer,
  events: SessionEvents,
): Session {
  const stderr = createOutput(0, STDERR_TAIL_BYTES)
  let current: Transport | undefined
  let isClosed = false

  async function connect(kind: 'stdio' | 'http' | 'sse', mode: 'auto' | 'legacy'): Promise<Client> {
    const transport =
      kind === 'stdio' ? await stdioTransport(toolbox, settings, stderr.add) : httpTransport(kind, settings, authorizer)
    if (isClosed) throw new Error('It was closed while it started.')
    current = transport
    const client = clientFor({ mode, probe: kind === 'http' ? { timeoutMs: PROBE_TIMEOUT_MS } : {} }, events)
    await client.connect(transport, { timeout: START_TIMEOUT_MS }).catch(async (error: unknown) => {
      await transport.close()
      throw error
    })
    const deliver = transport.onmessage
    transport.onmessage = (message, extra) => deliver?.(repaired(message), extra)
    client.onclose = events.onClose
    return client
  }

  function negotiate(): Promise<Client> {
    // Asking a program which revisions it speaks takes a second run of it, so that waits until it refuses the older ones.
    if (settings.command) return connect('stdio', 'legacy').catch(ifError(isRefusal, () => connect('stdio', 'auto')))
    if (settings.type === 'sse') return connect('sse', 'legacy')
    return connect('http', 'auto')
      .catch(ifError(chokedOnProbe, () => connect('http', 'legacy')))
      .catch(ifError(takesNoPost, (error) => connect('sse', 'legacy').catch(() => Promise.reject(error))))
  }

  return {
    ready: negotiate(),
    lastWords: () => (stderr.text().trim() ? `\n${stderr.text().trim()}` : ''),
    async close() {
      isClosed = true
      await current?.close()
    },
  }
}

function clientFor(versionNegotiation: VersionNegotiationOptions, { onListChanged, onElicit }: SessionEvents): Client {
  const onChange = { autoRefresh: false, debounceMs: 0, onChanged: onListChanged }
  const client = new Client(
    { name: 'prentice', version: manifest.version },
    {
      capabilities: { elicitation: { form: { applyDefaults: true }, url: {} } },
      versionNegotiation,
      listChanged: { tools: onChange, prompts: onChange },
      listMaxPages: MAX_PAGES,
      // Its warnings would go to the terminal, and can quote a server's reply.
      logger: {},
    },
  )
  client.setRequestHandler('elicitation/create', ({ params }, { mcpReq }) => onElicit(params, mcpReq.signal))
  return client
}

function ifError(applies: (error: unknown) => boolean, instead: (error: unknown) => Promise<Client>) {
  return (error: unknown): Promise<Client> => (applies(error) ? instead(error) : Promise.reject(error))
}

const isRefusal = (error: unknown): boolean => error instanceof ProtocolError

/** Older servers and their gateways answer a method that they do not know in all sorts of ways. */
const chokedOnProbe = (error: unknown): boolean =>
  error instanceof SdkError &&
  [SdkErrorCode.EraNegotiationFailed, SdkErrorCode.ClientHttpForbidden, SdkErrorCode.RequestTimeout].includes(
    error.code,
  )

const takesNoPost = (error: unknown): boolean => error instanceof SdkHttpError && [400, 404, 405].includes(error.status)
