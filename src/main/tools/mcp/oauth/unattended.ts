import {
  auth,
  ClientCredentialsProvider,
  CrossAppAccessProvider,
  type FetchLike,
  type OAuthClientProvider,
  type OAuthTokens,
  PrivateKeyJwtProvider,
  requestJwtAuthorizationGrant,
} from '@modelcontextprotocol/client'
import type { ServerSettings } from '../config.ts'
import type { Challenge } from './authorizer.ts'

/** Gets tokens with the credentials in a server's config, for an account that is no person's or is managed for them. */
export async function tokensWithoutUser(
  { url = '', oauth = {} }: ServerSettings,
  { resourceMetadataUrl, scope }: Challenge,
  fetchFn: FetchLike,
): Promise<OAuthTokens | undefined> {
  const provider = providerFor(oauth, fetchFn)
  await auth(provider, { serverUrl: url, resourceMetadataUrl, scope: oauth.scopes ?? scope, fetchFn })
  return provider.tokens()
}

function providerFor(oauth: NonNullable<ServerSettings['oauth']>, fetchFn: FetchLike): OAuthClientProvider {
  const { clientId = '', clientSecret = '', privateKey, algorithm = 'RS256', issuer: expectedIssuer } = oauth
  const client = { clientId, expectedIssuer, clientName: 'Prentice', logger: {} }
  if (oauth.grant === 'client_credentials') {
    if (privateKey) return new PrivateKeyJwtProvider({ ...client, privateKey, algorithm })
    return new ClientCredentialsProvider({ ...client, clientSecret })
  }
  const { idpTokenUrl: tokenEndpoint = '', idpClientId = '', idToken = '' } = oauth
  return new CrossAppAccessProvider({
    ...client,
    clientSecret,
    async assertion({ authorizationServerUrl: audience, resourceUrl: resource, scope }) {
      const request = { tokenEndpoint, clientId: idpClientId, idToken, audience, resource, scope, fetchFn }
      return (await requestJwtAuthorizationGrant(request)).jwtAuthGrant
    },
  })
}
