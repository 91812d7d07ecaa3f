import type { Connection } from '../providers.ts'

const ANTHROPIC_VERSION = '2023-06-01'
/** The longest that a timer can wait. An SDK's timeout would cut off a slow model, so `attempt` times silence instead. */
const NO_TIMEOUT_MS = 2 ** 31 - 1

/** A server, the means to reach it, and what a message about its failure needs. */
export interface Endpoint {
  connection: Connection
  model?: string
  fetch: typeof fetch
  /** Takes keys out of a text. */
  redact(text: string): string
}

/** Sends a request with the provider's key and no other credentials. */
export async function fetchFrom(
  { connection, fetch }: Pick<Endpoint, 'connection' | 'fetch'>,
  url: string,
  { method, body, signal }: RequestInit,
  moreHeaders: Record<string, string> = {},
): Promise<Response> {
  const { key, preset } = connection
  const isMessages = speaksMessages(connection)
  const isAnthropic = preset.id === 'anthropic'
  const headers = {
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': 'Prentice',
    // Of the gateways that speak Anthropic's API, some want the key in one header and some in the other.
    ...(key && !(isMessages && isAnthropic) && { authorization: `Bearer ${key}` }),
    ...((isMessages || isAnthropic) && { 'anthropic-version': ANTHROPIC_VERSION, ...(key && { 'x-api-key': key }) }),
    ...moreHeaders,
  }
  // A redirect could carry the key and the chat to another host.
  const response = await fetch(url, { method, body, signal, headers, redirect: 'manual' })
  if (response.status < 300 || response.status >= 400) return response
  await response.body?.cancel()
  throw new TypeError(`it redirects to ${response.headers.get('location')}`)
}

function speaksMessages({ settings, preset }: Connection): boolean {
  return (settings.api ?? preset.dialect?.api) === 'messages'
}

export function modelListUrl(connection: Connection): string {
  const { baseUrl } = connection
  // Anthropic gives 20 unless asked for more.
  return speaksMessages(connection) ? `${baseUrl.replace(/\/v1$/, '')}/v1/models?limit=1000` : `${baseUrl}/models`
}

export interface ClientOptions {
  baseURL: string
  apiKey: string
  maxRetries: number
  timeout: number
  logLevel: 'off'
  fetch: typeof fetch
}

/**
 * Options for a vendor's SDK. Its own headers are not sent, since it adds those that the environment names, whatever the
 * address. Retries are ours, so that the user sees them.
 */
export function clientOptions(endpoint: Endpoint, moreHeaders?: Record<string, string>): ClientOptions {
  return {
    baseURL: endpoint.connection.baseUrl,
    apiKey: 'unused',
    maxRetries: 0,
    timeout: NO_TIMEOUT_MS,
    logLevel: 'off',
    fetch: (url, init = {}) => fetchFrom(endpoint, url as string, init, moreHeaders),
  }
}
