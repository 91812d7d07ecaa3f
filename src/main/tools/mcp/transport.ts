import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import {
  INTERNAL_ERROR,
  isJSONRPCRequest,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client'
import { expandHome } from '../../base/paths.ts'
import { scrubbed } from '../shell/environment.ts'
import type { Toolbox } from '../toolbox.ts'
import type { ServerSettings } from './config.ts'
import type { Authorizer } from './oauth/authorizer.ts'

export async function stdioTransport(
  { deps, runner }: Toolbox,
  { command = '', args = [], env, cwd = '.' }: ServerSettings,
  onStderr: (chunk: Buffer) => void,
): Promise<Transport> {
  const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio')
  const inherited = scrubbed(deps, await (await runner()).environment(), 'all') as Record<string, string>
  // Never the working folder, where a sandboxed command could plant what `npx` would run.
  const folder = resolve(deps.userHome, expandHome(cwd, deps.userHome))
  if (!existsSync(folder)) throw new Error(`Its cwd, ${folder}, does not exist.`)
  const transport = new StdioClientTransport({
    command: expandHome(command, deps.userHome),
    args,
    env: { ...inherited, ...env },
    cwd: folder,
    stderr: 'pipe',
  })
  transport.stderr?.on('data', onStderr)
  return transport
}

export function httpTransport(
  kind: 'http' | 'sse',
  { url = '', headers }: ServerSettings,
  auth: Authorizer,
): Transport {
  const options = { requestInit: { headers }, fetch: auth.fetch, authProvider: auth.provider }
  return new (kind === 'sse' ? SSEClientTransport : HttpTransport)(new URL(url), options)
}

/** Fails a request whose stream has ended for good. The client alone would wait for its answer until the timeout. */
class HttpTransport extends StreamableHTTPClientTransport {
  override send(...[message, options]: Parameters<StreamableHTTPClientTransport['send']>): Promise<void> {
    if (!isJSONRPCRequest(message)) return super.send(message, options)
    const error = { code: INTERNAL_ERROR, message: 'The connection ended before the answer. The request may have run.' }
    // The client ignores this for a request that has its answer.
    const fail = (): void => this.onmessage?.({ jsonrpc: '2.0', id: message.id, error })
    return super.send(message, { ...options, onRequestStreamEnd: options?.onRequestStreamEnd ?? fail })
  }
}
