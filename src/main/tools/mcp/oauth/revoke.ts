import { assertSecureTokenEndpoint, selectClientAuthMethod } from '@modelcontextprotocol/client'
import type { ToolsDeps } from '../../deps.ts'
import type { Grant, StoredSignIn } from './store.ts'

/** Short, since quitting waits for it. */
const TIMEOUT_MS = 5000

/**
 * Reads a sign-in, and returns what asks its issuer to end it (RFC 7009). The two are apart so that the tokens can be
 * deleted here first, whatever the issuer does. Undefined if the issuer offers no revocation.
 */
export async function revocationOf(deps: ToolsDeps, store: StoredSignIn): Promise<(() => Promise<void>) | undefined> {
  const grant = await store.grant()
  const endpoint = grant?.metadata && 'revocation_endpoint' in grant.metadata && grant.metadata.revocation_endpoint
  if (!grant || typeof endpoint !== 'string') return undefined
  const tokens = { refresh_token: await store.get('refresh'), access_token: await store.get('access') }
  return async () => {
    const url = assertSecureTokenEndpoint(endpoint)
    const signal = AbortSignal.timeout(TIMEOUT_MS)
    for (const [hint, token] of Object.entries(tokens)) {
      if (!token) continue
      const response = await deps.fetch(url, { ...requestOf(grant, { token, token_type_hint: hint }), signal })
      await response.body?.cancel()
      if (!response.ok) throw new Error(`The issuer answered HTTP ${response.status}.`)
    }
  }
}

/** The client proves itself as it does for a token. */
function requestOf({ client, metadata }: Grant, fields: Record<string, string>): RequestInit {
  const { client_id: id, client_secret: secret = '' } = client
  const method = selectClientAuthMethod(client, metadata?.token_endpoint_auth_methods_supported ?? [])
  const headers = new Headers({ 'content-type': 'application/x-www-form-urlencoded' })
  const body = new URLSearchParams(fields)
  if (method === 'client_secret_basic') headers.set('authorization', `Basic ${btoa(`${id}:${secret}`)}`)
  else body.set('client_id', id)
  if (method === 'client_secret_post') body.set('client_secret', secret)
  return { method: 'POST', headers, body: body.toString(), redirect: 'error' }
}
