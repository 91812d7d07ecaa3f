import { hash } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'

const COMMIT = 'c'.repeat(40)
const PAGE_SIZE = 3

/** Sends part of a file in a way of its own. `rest` is what was asked for; the status and headers are set. */
export type Mishap = (response: ServerResponse, rest: Buffer) => void

export interface MockHub {
  address: string
  /** `GET /path`, with the range if there was one, for both hosts. */
  requests: string[]
  /** Each is used for one request for a file. */
  mishaps: Mishap[]
  close(): void
}

async function listen(handle: (request: IncomingMessage, response: ServerResponse) => void) {
  const server = createServer(handle).listen(0, '127.0.0.1')
  await once(server, 'listening')
  return { server, address: `http://127.0.0.1:${(server.address() as AddressInfo).port}` }
}

/** Answers as Hugging Face does: lists of files in pages, and each file by a redirect to a second host. */
export async function startMockHub(repos: Record<string, Record<string, Buffer>>): Promise<MockHub> {
  const requests: string[] = []
  const mishaps: Mishap[] = []
  const blobs = new Map(
    Object.values(repos)
      .flatMap(Object.values)
      .map((bytes: Buffer) => [bytes, hash('sha256', bytes)]),
  )

  const files = await listen(({ url, headers }, response) => {
    requests.push(`GET ${url} ${headers.range ?? ''}`.trim())
    const [bytes] = [...blobs].find(([, sha256]) => url === `/blobs/${sha256}`) ?? []
    if (!bytes) return void response.writeHead(404).end()
    const from = Number(/^bytes=(\d+)-$/.exec(headers.range ?? '')?.[1] ?? 0)
    response.statusCode = 206
    response.setHeader('content-range', `bytes ${from}-${bytes.length - 1}/${bytes.length}`)
    const send = mishaps.shift() ?? ((_, rest) => response.end(rest))
    send(response, bytes.subarray(from))
  })

  const hub = await listen((request, response) => {
    requests.push(`GET ${request.url}`)
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://hub')
    const [, repo = '', action, revision, path = ''] =
      /^(?:\/api\/models)?\/([^/]+\/[^/]+)\/(\w+)\/(\w+)\/?(.*)$/.exec(pathname) ?? []
    const held = repos[repo]
    if (!held) return void response.writeHead(401).end('{"error": "Invalid username or password."}')
    if (revision !== 'main' && revision !== COMMIT)
      return void response.writeHead(404).end('{"error": "Invalid rev id"}')
    if (action === 'revision') return void response.end(JSON.stringify({ id: repo, sha: COMMIT }))
    if (action === 'tree') {
      const entries = Object.entries(held).map(([name, bytes]) => {
        const lfs = name.endsWith('.md') ? undefined : { oid: blobs.get(bytes), size: bytes.length }
        return { type: 'file', path: name, size: bytes.length, lfs }
      })
      const next = Number(searchParams.get('cursor')) + PAGE_SIZE
      const link = `<${files.address}${pathname}?recursive=true&cursor=${next}>; rel="next"`
      return void response
        .writeHead(200, next < entries.length ? { link } : {})
        .end(JSON.stringify(entries.slice(next - PAGE_SIZE, next)))
    }
    const bytes = held[decodeURIComponent(path)]
    response.writeHead(bytes ? 302 : 404, bytes && { location: `${files.address}/blobs/${blobs.get(bytes)}` }).end()
  })

  return {
    address: hub.address,
    requests,
    mishaps,
    close: () => [hub, files].forEach(({ server }) => server.close().closeAllConnections()),
  }
}
