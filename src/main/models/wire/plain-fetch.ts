import type { IncomingMessage } from 'node:http'
import { lightResponse } from './light-response.ts'

/**
 * The little of `fetch` that model servers need: text bodies, and no redirects. Node's own costs twice as much a
 * request, and gives up after five silent minutes, which a local model can spend on reading a long prompt.
 */
export async function plainFetch(input: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const url = new URL(input as string | URL)
  const { request } = process.getBuiltinModule(url.protocol === 'https:' ? 'node:https' : 'node:http')
  const options = {
    method: init.method,
    headers: init.headers as Record<string, string>,
    signal: init.signal ?? undefined,
  }
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, options, resolve)
      .on('error', reject)
      .end(init.body ?? undefined)
  })
  const status = reply.statusCode ?? 0
  if (status >= 300 && status < 400) {
    reply.destroy()
    throw new Error(`it redirects to ${reply.headers.location}`)
  }
  return lightResponse({ url: url.href, status, header: (name) => reply.headers[name]?.toString(), body: reply })
}
