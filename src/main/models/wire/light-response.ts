import { json, text } from 'node:stream/consumers'

interface Parts {
  url: string
  status: number
  header: (name: string) => string | undefined
  body: AsyncIterable<Uint8Array>
}

/**
 * The little of a `Response` that talking to a model needs. A real one would load Node's whole `fetch`, and put a web
 * stream in the way of every chunk.
 */
export function lightResponse({ url, status, header, body }: Parts): Response {
  return {
    status,
    ok: status < 300,
    url,
    headers: { get: (name: string) => header(name) ?? null },
    body,
    text: () => text(body),
    json: () => json(body),
  } as unknown as Response
}
