import OpenAI from 'openai'
import type { Connection } from '../providers.ts'

const ANTHROPIC_VERSION = '2023-06-01'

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

type Built = Awaited<ReturnType<OpenAI['buildRequest']>>

export class Client extends OpenAI {
  readonly #headers: Record<string, string>
  readonly #send: typeof fetch

  constructor(connection: Connection, send: typeof fetch) {
    super({ baseURL: connection.baseUrl, apiKey: 'set-by-headersFor', maxRetries: 0, logLevel: 'off', fetch: send })
    this.#headers = headersFor(connection)
    this.#send = send
  }

  /** The client's own would add organisations, projects and headers from the environment, whatever the address. */
  override async buildRequest({ method, path, body, signal }: Parameters<OpenAI['buildRequest']>[0]): Promise<Built> {
    const req = {
      method: method.toUpperCase(),
      headers: this.#headers as unknown as Headers,
      body: JSON.stringify(body),
      signal,
      // A redirect could carry the key and the chat to another host.
      redirect: 'error' as const,
    }
    return { req, url: this.baseURL + path, timeout: this.timeout }
  }

  /** Without the timeout, which covers only the wait for headers. Our own watchdog and signals end requests. */
  override fetchWithTimeout(url: string, init: RequestInit | undefined): Promise<Response> {
    return this.#send(url, init)
  }
}
