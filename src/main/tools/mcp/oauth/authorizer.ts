import {
  type AuthProvider,
  extractWWWAuthenticateParams,
  type FetchLike,
  InsufficientScopeError,
  OAuthError,
  type OAuthTokens,
  refreshAuthorization,
} from '@modelcontextprotocol/client'
import { agentOption } from '../../../../shared/contract/names.ts'
import { causeOf, fail, PrenticeError } from '../../../../shared/errors.ts'
import type { ToolsDeps } from '../../deps.ts'
import type { ApprovedServer } from '../config.ts'
import { hasOwnKey } from './names.ts'
import { openTokenStore, whileLocked } from './store.ts'
import { tokensWithoutUser } from './unattended.ts'

const REQUEST_TIMEOUT_MS = 30_000
/** After these the sign-in is over. After any other failure it may well work later. */
const FINAL_ERRORS = [
  'invalid_grant',
  'invalid_client',
  'unauthorized_client',
  'invalid_token',
  'invalid_request',
  'invalid_scope',
  'access_denied',
]

/** What a server's refusal says about the sign-in that it wants. */
export interface Challenge {
  resourceMetadataUrl?: URL
  scope?: string
  /** The user is signed in, but has not allowed enough. */
  isForMore?: boolean
}

export class SignInNeeded extends PrenticeError {
  readonly challenge: Challenge

  constructor({ name: server, agentId }: ApprovedServer, challenge: Challenge) {
    const key = challenge.isForMore ? 'needsMore' : 'needsSignIn'
    const values = { server, scope: challenge.scope ?? '', forAgent: agentOption(agentId) }
    super(fail('forbidden', `mcp.errors.${key}`, values).failure)
    this.challenge = challenge
  }
}

/** How an HTTP transport gets its requests authorized. */
export interface Authorizer {
  /** Adds the token. If that is refused, it gets a new one and sends the request again. */
  fetch: FetchLike
  /** Turns a refusal that is left into an error. */
  provider: AuthProvider
  /** Resolves when no refresh is under way, whose new token must not be lost. */
  idle(): Promise<unknown>
}

const needsUser = ({ settings }: ApprovedServer): boolean => !hasOwnKey(settings) && !settings.oauth?.grant

/** For the authorization server, which gets none of the MCP server's headers. */
export function authFetch(deps: ToolsDeps): FetchLike {
  return async (url, init) => {
    const response = await deps.fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) })
    // The client reads an OAuth error only from the global `Response` class, and undici has its own.
    return response.status < 400 ? response : new Response(await response.text(), response)
  }
}

export function createAuthorizer(deps: ToolsDeps, server: ApprovedServer): Authorizer {
  const store = openTokenStore(deps, server)
  let renewing: Promise<unknown> = Promise.resolve()

  async function refreshed(): Promise<OAuthTokens | undefined> {
    const [grant, refreshToken] = [await store.grant(), await store.get('refresh')]
    if (!grant || !refreshToken) return undefined
    const { authorizationServerUrl, metadata, client: clientInformation, resource } = grant
    const options = { metadata, clientInformation, refreshToken, resource, fetchFn: authFetch(deps) }
    return refreshAuthorization(authorizationServerUrl, options).catch((error: unknown) => {
      if (error instanceof OAuthError && FINAL_ERRORS.includes(error.code)) return undefined
      throw error
    })
  }

  async function renew(refused: string | undefined, challenge: Challenge): Promise<string | undefined> {
    // Another request or process may have renewed it while this one waited.
    const stored = await store.get('access')
    if (stored !== refused) return stored
    const renewal = needsUser(server) ? refreshed() : tokensWithoutUser(server.settings, challenge, authFetch(deps))
    const tokens = await renewal.catch((error: unknown) => {
      throw fail('failed', 'mcp.errors.noToken', { server: server.name, cause: causeOf(error, deps.secrets.redact) })
    })
    if (tokens) await store.save(tokens)
    else store.clear()
    return tokens?.access_token
  }

  async function fetchWithToken(url: string | URL, init?: RequestInit): Promise<Response> {
    function send(token: string | undefined): Promise<Response> {
      const headers = new Headers(init?.headers)
      if (token) headers.set('authorization', `Bearer ${token}`)
      return deps.fetch(url, { ...init, headers })
    }
    const token = await store.get('access')
    const response = await send(token)
    if (response.status !== 401) return response
    const renewal = whileLocked(deps, () => renew(token, extractWWWAuthenticateParams(response)))
    renewing = Promise.allSettled([renewing, renewal]).then(() => {})
    const renewed = await renewal
    if (!renewed) return response
    await response.body?.cancel()
    return send(renewed)
  }

  return {
    fetch: hasOwnKey(server.settings) ? deps.fetch : fetchWithToken,
    provider: {
      token: async () => undefined,
      async onUnauthorized({ response }) {
        if (needsUser(server)) throw new SignInNeeded(server, extractWWWAuthenticateParams(response))
        throw fail('forbidden', 'mcp.errors.keyRefused', { server: server.name })
      },
    },
    idle: () => renewing,
  }
}

/** The error for a request that the server refused for lack of a scope, if this was one. */
export function authFailureOf(error: unknown, server: ApprovedServer): PrenticeError | undefined {
  if (!(error instanceof InsufficientScopeError)) return undefined
  const { requiredScope: scope, resourceMetadataUrl } = error
  if (needsUser(server)) return new SignInNeeded(server, { scope, resourceMetadataUrl, isForMore: true })
  return fail('forbidden', 'mcp.errors.needsMore', { server: server.name, scope: scope ?? '' })
}
