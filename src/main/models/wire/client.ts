import OpenAI from 'openai'
import type { Connection } from '../providers.ts'

const ANTHROPIC_VERSION = '2023-06-01'
/** Our own watchdog and signals end requests; the client's timer only covers the wait for headers. */
const NO_TIMEOUT_MS = 2 ** 31 - 1

/**
 * The client adds organisations, projects and custom headers from the process's environment to requests for any
 * address. Each request therefore goes out with these headers and no others.
 */
export function headersFor({ key, preset }: Connection): Record<string, string> {
  return {
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': 'Prentice',
    ...(key && { authorization: `Bearer ${key}` }),
    // Anthropic's list of models belongs to its native API.
    ...(key && preset.id === 'anthropic' && { 'x-api-key': key, 'anthropic-version': ANTHROPIC_VERSION }),
  }
}

export function createClient(connection: Connection, send: typeof fetch): OpenAI {
  const headers = headersFor(connection)
  return new OpenAI({
    baseURL: connection.baseUrl,
    apiKey: 'set-by-headersFor',
    maxRetries: 0,
    timeout: NO_TIMEOUT_MS,
    logLevel: 'off',
    // A redirect could carry the key and the chat to another host.
    fetch: (url, init) => send(url, { ...init, headers, redirect: 'error' }),
  })
}
