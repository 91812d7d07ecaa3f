import { createHash, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

/** A handler's result is sent as it is, so it can be as sloppy as real servers are. */
export type Methods = Record<string, (params: any) => unknown>

interface Options {
  /** Takes only the tokens of its own sign-in. Each refresh token is good for one use. */
  oauth?: boolean
  /** Speaks only the 2026-07-28 revision. */
  modern?: boolean
}

export const textResult = (said: string) => ({ content: [{ type: 'text', text: said }] })

/** A hosted MCP server on loopback, with its authorization server. */
export async function startMcpServer(methods: Methods, { oauth, modern }: Options = {}) {
  const state = {
    sessions: new Set<string>(),
    accessTokens: new Map<string, string>(),
    refreshTokens: new Map<string, string>(),
    issued: [] as string[],
    grants: [] as string[],
    /** The scope that a tool call takes. */
    scope: 'read',
    isDown: false,
    /** Starts to stream each answer, and ends before it is sent. */
    hangsUp: false,
    registers: true,
  }
  const codes = new Map<string, URLSearchParams>()
  const json = (response: ServerResponse, status: number, body: unknown, headers = {}) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))

  function token(form: URLSearchParams, response: ServerResponse) {
    if (state.isDown) return response.writeHead(503).end()
    state.grants.push(form.get('grant_type')!)
    const asked = codes.get(form.get('code')!)
    const proof = createHash('sha256')
      .update(`${form.get('code_verifier')}`)
      .digest('base64url')
    const scope =
      asked?.get('code_challenge') === proof ? asked.get('scope') : state.refreshTokens.get(form.get('refresh_token')!)
    if (!scope) return json(response, 400, { error: 'invalid_grant' })
    state.refreshTokens.delete(form.get('refresh_token')!)
    const [access, refresh] = [randomUUID(), randomUUID()]
    state.accessTokens.set(access, scope)
    state.refreshTokens.set(refresh, scope)
    state.issued.push(access, refresh)
    return json(response, 200, { access_token: access, refresh_token: refresh, token_type: 'Bearer' })
  }

  function revoke(form: URLSearchParams, response: ServerResponse) {
    if (state.isDown || !form.has('client_id')) return response.writeHead(state.isDown ? 503 : 401).end()
    for (const tokens of [state.accessTokens, state.refreshTokens]) tokens.delete(form.get('token')!)
    return response.end()
  }

  async function rpc(request: IncomingMessage, body: string, response: ServerResponse) {
    const { id, method, params } = JSON.parse(body || '{}')
    const scopes = state.accessTokens.get(request.headers.authorization?.slice('Bearer '.length) ?? '')
    if (oauth && !scopes) return json(response, 401, {}, { 'www-authenticate': 'Bearer scope="read"' })
    if (oauth && method === 'tools/call' && !scopes?.includes(state.scope)) {
      return json(
        response,
        403,
        {},
        { 'www-authenticate': `Bearer error="insufficient_scope", scope="${state.scope}"` },
      )
    }
    if (request.method !== 'POST') return response.writeHead(405).end()
    if (id === undefined) return response.writeHead(202).end()
    const offered = ['tools', 'prompts', 'resources'].filter((kind) => methods[`${kind}/list`])
    const capabilities = Object.fromEntries(offered.map((kind) => [kind, {}]))
    const envelope = modern && { resultType: 'complete', ttlMs: 0, cacheScope: 'private' }
    const reply = (result: unknown, headers = {}) =>
      json(response, 200, { jsonrpc: '2.0', id, result: { ...envelope, ...(result as object) } }, headers)
    if (modern && method === 'server/discover') return reply({ supportedVersions: ['2026-07-28'], capabilities })
    if (!modern && method === 'initialize') {
      const session = randomUUID()
      state.sessions.add(session)
      const result = { protocolVersion: '2025-03-26', capabilities, serverInfo: { name: 'hosted', version: '1' } }
      return reply(result, { 'mcp-session-id': session })
    }
    if (!modern && !state.sessions.has(`${request.headers['mcp-session-id']?.toString()}`)) {
      return response.writeHead(request.headers['mcp-session-id'] ? 404 : 500).end()
    }
    if (state.hangsUp) return response.writeHead(200, { 'content-type': 'text/event-stream' }).end()
    if (methods[method]) return reply(await methods[method](params))
    return json(response, 200, { jsonrpc: '2.0', id, error: { code: -32601, message: 'Method not found' } })
  }

  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const { pathname, searchParams } = new URL(request.url!, origin)
      if (pathname.startsWith('/mcp')) return rpc(request, body, response)
      if (pathname === '/token') return token(new URLSearchParams(body), response)
      if (pathname === '/revoke') return revoke(new URLSearchParams(body), response)
      if (pathname === '/register')
        return json(response, state.registers ? 201 : 403, { ...JSON.parse(body), client_id: 'new' })
      if (pathname === '/authorize') {
        const code = randomUUID()
        codes.set(code, searchParams)
        const location = `${searchParams.get('redirect_uri')}?code=${code}&state=${searchParams.get('state')}`
        return response.writeHead(302, { location }).end()
      }
      if (pathname !== '/.well-known/oauth-authorization-server') return response.writeHead(404).end()
      return json(response, 200, {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        revocation_endpoint: `${origin}/revoke`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
      })
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { url: `${origin}/mcp`, state, close: () => server.close().closeAllConnections() }
}
