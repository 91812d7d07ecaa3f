import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import type { ModelMessage, ModelProgress, ModelRequest } from '../main/models/service.ts'
import type { ProviderSettings } from '../shared/contract/settings.ts'
import { openCore, testWorld } from './test-app.ts'

export type Answer = (response: ServerResponse, body: any) => unknown

export const sse = (event: unknown) => `data: ${JSON.stringify(event)}\n\n`
export const delta = (fields: object) => ({ choices: [{ delta: fields }] })
export const finished = (reason = 'stop', usage?: object) => ({
  choices: [{ delta: {}, finish_reason: reason }],
  usage,
})

export function stream(...events: unknown[]): Answer {
  return (response) => response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map(sse).join(''))
}

export function json(body: unknown, status = 200, headers: object = {}): Answer {
  return (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
}

export const refusal = (status: number, message: string, headers?: object) =>
  json({ error: { message } }, status, headers)
export const hello = stream(delta({ content: 'Hello' }), finished())

/** A loopback server that answers `routes` by path, and each request for a reply with the next of `answers`. */
export async function startWireServer(routes: Record<string, Answer> = {}) {
  const seen: { path: string; headers: any; body: any }[] = []
  const answers: Answer[] = []
  const server = createServer((request, response) => void respond(request, response))
  async function respond(request: IncomingMessage, response: ServerResponse) {
    const path = request.url!.split('?')[0]!
    const body = JSON.parse((await text(request)) || 'null')
    seen.push({ path, headers: request.headers, body })
    const answer = /completions$|responses$|messages$/.test(path) ? (answers.shift() ?? hello) : routes[path]
    ;(answer ?? refusal(404, 'Not found'))(response, body)
  }
  await once(server.listen(0, '127.0.0.1'), 'listening')
  function close() {
    server.closeAllConnections()
    server.close()
  }
  onTestFinished(close)
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, seen, answers, close }
}

/** An app with no provider in its environment. */
export async function bareApp(env: NodeJS.ProcessEnv = {}, options: Parameters<typeof openCore>[1] = {}) {
  const world = await testWorld()
  for (const name of [...Object.keys(world.model.env), 'PRENTICE_CONTEXT_WINDOW']) delete world.env[name]
  Object.assign(world.env, env)
  return { world, ...openCore(world, options) }
}

export const TEST_KEY = 'sk-wire-test-key-0123456789'
export const lookup = { name: 'lookup', description: 'Looks up.', parameters: { type: 'object' } }
export const user = (content: string): ModelMessage => ({ role: 'user', content })
export const result = (toolCallId: string, content = 'found'): ModelMessage => ({ role: 'tool', toolCallId, content })

/** A saved provider whose address is a server of the test's own. */
export async function wiredModel({
  model = 'some-model',
  window = '10000',
  ...provider
}: Partial<ProviderSettings> & { model?: string; window?: string } = {}) {
  const server = await startWireServer()
  const { core } = await bareApp({ PRENTICE_CONTEXT_WINDOW: window, PRENTICE_KEY_WIRED: TEST_KEY })
  core.settings.update(() => ({ providers: [{ id: 'wired', baseUrl: server.url, ...provider }] }))
  const progress: ModelProgress[] = []
  return {
    core,
    server,
    progress,
    answer: (...answers: Answer[]) => void server.answers.push(...answers),
    sent: () => server.seen.at(-1)!.body,
    retries: () => progress.filter((step) => step.type === 'retry'),
    async ask(
      request: Partial<ModelRequest> = {},
      options: { signal?: AbortSignal; model?: string; onProgress?(step: ModelProgress): void } = {},
    ) {
      const opened = await core.models.get({ provider: 'wired', model: options.model ?? model })
      return opened.complete(
        { system: 'Be kind.', messages: [user('Hi')], tools: [lookup], ...request },
        { signal: options.signal, onProgress: (step) => (progress.push(step), options.onProgress?.(step)) },
      )
    },
  }
}
