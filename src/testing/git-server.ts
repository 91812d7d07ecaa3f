import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { execa } from 'execa'
import type { Certificate } from './certificate.ts'
import { type World, writeFiles } from './world.ts'

/** Serves every repository under `root` with real `git http-backend`, on loopback, as `${url}/<folder>`. */
export async function startGitServer(
  root: string,
  { login, certificate }: { login?: string; certificate?: Certificate } = {},
) {
  async function serve(request: IncomingMessage, response: ServerResponse) {
    if (login && request.headers.authorization !== `Basic ${btoa(login)}`) {
      return void response.writeHead(401, { 'www-authenticate': 'Basic' }).end()
    }
    const url = new URL(request.url ?? '', 'http://localhost')
    const { stdout } = await execa('git', ['http-backend'], {
      input: await buffer(request),
      encoding: 'buffer',
      stripFinalNewline: false,
      reject: false,
      env: {
        GIT_PROJECT_ROOT: root,
        GIT_HTTP_EXPORT_ALL: '1',
        PATH_INFO: decodeURIComponent(url.pathname),
        QUERY_STRING: url.search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers['content-type'],
      },
    })
    const output = Buffer.from(stdout)
    const end = output.indexOf('\r\n\r\n')
    const lines = output.subarray(0, end).toString().split('\r\n')
    const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')))
    response.writeHead(Number.parseInt(Status), headers).end(output.subarray(end + 4))
  }

  const server = certificate ? createSecureServer(certificate) : createServer()
  server.on('request', (request, response) => void serve(request, response).catch(() => response.destroy()))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `${certificate ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.close()
      server.closeAllConnections()
    },
  }
}

/** Commits files to the repository `name` under the world's root, making it first if need be. */
export async function commitFiles(
  world: Pick<World, 'root' | 'git'>,
  name: string,
  files: Record<string, string | Uint8Array>,
) {
  const folder = join(world.root, name)
  mkdirSync(folder, { recursive: true })
  writeFiles(folder, files)
  for (const args of [
    ['init', '-b', 'main'],
    ['add', '-A'],
    ['commit', '-m', 'Change files'],
  ])
    await world.git(args, folder)
  return folder
}
