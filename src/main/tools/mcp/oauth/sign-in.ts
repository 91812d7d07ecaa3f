import {
  assertSecureTokenEndpoint,
  auth,
  computeScopeUnion,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type OAuthTokens,
  RegistrationRejectedError,
} from '@modelcontextprotocol/client'
import { causeOf, fail, failureOf, messageOf, PrenticeError } from '../../../../shared/errors.ts'
import { phrase } from '../../../../shared/i18n/phrase.ts'
import { abortable } from '../../../base/abortable.ts'
import { inOwnersLanguage } from '../../../text/in-owners-language.ts'
import type { ToolsDeps } from '../../deps.ts'
import type { ServerSettings } from '../config.ts'
import type { Connection } from '../connection.ts'
import { authFetch, type Challenge } from './authorizer.ts'
import { type Callback, listenForCallback } from './callback.ts'
import { forgetStaleSignIns } from './stale.ts'
import { type Grant, openTokenStore, whileLocked } from './store.ts'

const WAIT_MINUTES = 15

export interface SignIn {
  /** The page for the user's browser. */
  link: string
  /** Resolves once the tokens are stored. */
  done: Promise<void>
}

/** What a sign-in learns on its way. None of it is stored until it has succeeded. */
interface Progress {
  client?: Grant['client']
  discovery?: OAuthDiscoveryState
  resource?: string
  verifier?: string
  link?: URL
  tokens?: OAuthTokens
}

export async function startSignIn(
  deps: ToolsDeps,
  connection: Connection,
  challenge: Challenge,
  stop: AbortSignal,
): Promise<SignIn> {
  const { name: server, settings } = connection.server
  const store = openTokenStore(deps, connection.server)
  const granted = challenge.isForMore ? (await store.grant())?.scope : undefined
  const options = {
    serverUrl: settings.url ?? '',
    resourceMetadataUrl: challenge.resourceMetadataUrl,
    scope: computeScopeUnion(settings.oauth?.scopes, granted, challenge.scope),
    fetchFn: authFetch(deps),
  }
  const timeout = AbortSignal.timeout(WAIT_MINUTES * 60_000)
  const signal = AbortSignal.any([stop, deps.closing, timeout])
  const callback = await listenForCallback(settings.oauth?.callbackPort)
  const progress: Progress = {}
  const provider = providerFor(settings, callback, progress)

  function explained(error: unknown): PrenticeError {
    if (error instanceof PrenticeError) return error
    if (timeout.aborted) return fail('failed', 'mcp.errors.signInExpired', { server, minutes: WAIT_MINUTES })
    if (signal.aborted) return fail('conflict', 'mcp.errors.signInCancelled', { server })
    const cannotRegister =
      error instanceof RegistrationRejectedError || /dynamic client registration/.test(messageOf(error))
    if (!cannotRegister)
      return fail('failed', 'mcp.errors.signInFailed', { server, cause: causeOf(error, deps.secrets.redact) })
    return fail(
      'failed',
      `mcp.errors.${progress.discovery?.authorizationServerMetadata ? 'needsClient' : 'noSignIn'}`,
      { server },
    )
  }

  async function exchange(params: URLSearchParams): Promise<void> {
    const authorizationCode = params.get('code')
    // Its description is left out: nothing shows that it came from the right issuer.
    const cause = /^\w{1,40}$/.exec(params.get('error') ?? '')?.[0] ?? 'no code'
    if (!authorizationCode) throw fail('forbidden', 'mcp.errors.signInFailed', { server, cause })
    await auth(provider, { ...options, authorizationCode, iss: params.get('iss') ?? undefined })
    const { tokens, client, discovery, resource, link } = progress as Required<Progress>
    const { authorizationServerUrl, authorizationServerMetadata: metadata } = discovery
    const scope = computeScopeUnion(link.searchParams.get('scope') ?? undefined, tokens.scope)
    await whileLocked(deps, () => store.save(tokens, { authorizationServerUrl, metadata, client, resource, scope }))
    // The server may have been removed while the browser was open.
    await forgetStaleSignIns(deps)
    connection.reset()
  }

  async function finish(): Promise<void> {
    const { params, reply } = await abortable(callback.visit, signal)
    const failure = await exchange(params).then(() => undefined, explained)
    reply(await inOwnersLanguage(deps, failure ? failureOf(failure) : phrase('mcp.signIn.page', { server })))
    if (failure) throw failure
  }

  try {
    await abortable(auth(provider, options), signal)
    // The password is typed there, so it must meet the bar for where tokens come from.
    const { href: link } = assertSecureTokenEndpoint(progress.link ?? '')
    if (!/^https?:/.test(link)) throw new Error('Its sign-in page is not a web page.')
    const done = finish().finally(callback.close)
    return { link, done: done.catch((error: unknown) => Promise.reject(explained(error))) }
  } catch (error) {
    callback.close()
    throw explained(error)
  }
}

/** Registers anew each time, unless the config names a client: a server may have forgotten an old registration. */
function providerFor({ oauth = {} }: ServerSettings, callback: Callback, progress: Progress): OAuthClientProvider {
  const { clientId, clientSecret, clientMetadataUrl, issuer } = oauth
  const preRegistered = clientId ? { client_id: clientId, client_secret: clientSecret, issuer } : undefined
  progress.client = preRegistered
  return {
    redirectUrl: callback.url,
    clientMetadataUrl,
    clientMetadata: {
      client_name: 'Prentice',
      redirect_uris: [callback.url],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
    },
    sdkLogger: {},
    state: () => callback.state,
    clientInformation: () => progress.client,
    saveClientInformation: (client) => void (progress.client = client),
    discoveryState: () => progress.discovery,
    saveDiscoveryState: (discovery) => void (progress.discovery = discovery),
    saveResourceUrl: (resource) => void (progress.resource = resource),
    codeVerifier: () => progress.verifier ?? '',
    saveCodeVerifier: (verifier) => void (progress.verifier = verifier),
    redirectToAuthorization: (link) => void (progress.link = link),
    tokens: () => undefined,
    saveTokens: (tokens) => void (progress.tokens = tokens),
  }
}
