import { hash } from 'node:crypto'
import type { Secrets } from '../../../settings/secrets.ts'
import { SIGN_IN_PREFIX } from '../../../settings/sign-in-names.ts'
import type { ApprovedServer, McpServerConfig } from '../config.ts'

const digest = (...values: unknown[]): string => hash('sha256', JSON.stringify(values)).slice(0, 16)

/** Starts the stored names of every sign-in that was made for this entry of the config. */
export function entryPrefix(agentId: string, { name, url, oauth }: McpServerConfig): string {
  return `${SIGN_IN_PREFIX}${agentId}:${digest(name, url, oauth?.clientId)}:`
}

/** The CLI cannot read what the window has put in the keychain, so where there is one, each has its own sign-in. */
export function storagePrefix(secrets: Secrets, agentId: string, config: McpServerConfig): string {
  return `${entryPrefix(agentId, config)}${secrets.storage() === 'file' ? 'file' : 'keychain'}:`
}

/** A placeholder can change the address without a change to the config, so the filled one is part of the name too. */
export function addressPrefix(secrets: Secrets, { agentId, config, settings }: ApprovedServer): string {
  return `${storagePrefix(secrets, agentId, config)}${digest(settings.url)}:`
}

export function signInState(secrets: Secrets, agentId: string, config: McpServerConfig): 'in' | 'out' | undefined {
  if (!config.url || hasOwnKey(config) || config.oauth?.grant) return undefined
  const prefix = storagePrefix(secrets, agentId, config)
  return secrets.names().some((name) => name.startsWith(prefix)) ? 'in' : 'out'
}

export function hasOwnKey({ headers = {} }: Pick<McpServerConfig, 'headers'>): boolean {
  return Object.keys(headers).some((name) => name.toLowerCase() === 'authorization')
}
