import { join } from 'node:path'
import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
  OAuthTokens,
} from '@modelcontextprotocol/client'
import { withLock } from '../../../base/locking.ts'
import { tryLock } from '../../../storage/process-lock.ts'
import type { ToolsDeps } from '../../deps.ts'
import type { ApprovedServer } from '../config.ts'
import { addressPrefix, storagePrefix } from './names.ts'

/** Who issued the tokens, and to whom. A refresh goes there, whatever the server has come to say since. */
export interface Grant {
  authorizationServerUrl: string
  metadata?: AuthorizationServerMetadata
  client: OAuthClientInformationMixed
  resource?: string
  scope?: string
}

export interface StoredSignIn {
  get(part: 'access' | 'refresh'): Promise<string | undefined>
  grant(): Promise<Grant | undefined>
}

export interface TokenStore extends StoredSignIn {
  /** Call this and `clear` only while locked. */
  save(tokens: OAuthTokens, grant?: Grant): Promise<void>
  clear(): void
}

/** Tokens change one at a time across all processes: a refresh token may be good for one use only. */
export function whileLocked<Value>({ home }: ToolsDeps, work: () => Promise<Value>): Promise<Value> {
  return withLock(() => tryLock(join(home.root, 'locks', 'mcp-sign-in'), 0), work)
}

function signInAt({ secrets }: ToolsDeps, prefix: string): StoredSignIn {
  const get = (part: string): Promise<string | undefined> => secrets.get(prefix + part)
  return {
    get,
    async grant() {
      const stored = await get('grant')
      const grant = stored ? (JSON.parse(stored) as Grant) : undefined
      return grant && { ...grant, client: { ...grant.client, client_secret: await get('client-secret') } }
    },
  }
}

/** The sign-ins that these entries of the key store hold. Their servers may be gone from the config. */
export function signInsAmong(deps: ToolsDeps, names: string[]): StoredSignIn[] {
  return names.filter((name) => name.endsWith(':grant')).map((name) => signInAt(deps, name.slice(0, -'grant'.length)))
}

/** Each token is an entry of its own, since the key store hides whole values from logs, chats and backups. */
export function openTokenStore(deps: ToolsDeps, server: ApprovedServer): TokenStore {
  const { secrets } = deps
  const prefix = addressPrefix(secrets, server)
  async function set(part: string, value: string | undefined): Promise<void> {
    if (value) await secrets.set(prefix + part, value)
    else if (secrets.names().includes(prefix + part)) secrets.delete(prefix + part)
  }

  return {
    ...signInAt(deps, prefix),
    async save(tokens, grant) {
      // First, since the old one is spent, and a crash from here on costs only another refresh.
      await set('refresh', tokens.refresh_token)
      if (grant) {
        const { client_secret: secret, ...client } = grant.client
        await set('client-secret', secret)
        await set('grant', JSON.stringify({ ...grant, client }))
      }
      await set('access', tokens.access_token)
      deleteUnder(deps, storagePrefix(secrets, server.agentId, server.config), prefix)
    },
    clear: () => deleteUnder(deps, prefix),
  }
}

function deleteUnder({ secrets }: ToolsDeps, prefix: string, except?: string): void {
  for (const name of secrets.names()) {
    if (name.startsWith(prefix) && !(except && name.startsWith(except))) secrets.delete(name)
  }
}
