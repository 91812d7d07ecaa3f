import { once } from 'node:events'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'

export interface ScriptedReply {
  content?: string
  reasoning?: string
  calls?: { name: string; arguments?: unknown }[]
  finish?: string
  usage?: object
  /** Milliseconds between the chunks of `content`. */
  pace?: number
  /** Answers with this HTTP status and `content` as the error's message. */
  status?: number
  /** Takes over the response, for broken and odd streams. */
  raw?: (response: ServerResponse) => unknown
}

export type Script = (request: any) => ScriptedReply | string | Promise<ScriptedReply | string>

export const call = (name: string, args: unknown = {}): ScriptedReply => ({ calls: [{ name, arguments: args }] })
export const select = (skill: string) => call('select_skill', { skill_name: skill })
export const toolNames = (request: any): string[] => (request.tools ?? []).map((tool: any) => tool.function.name)
export const asksForSummary = (request: any) => /Write the summary now/.test(request.messages.at(-1).content)

export const withoutTimes = (request: unknown): any =>
  JSON.parse(JSON.stringify(request).replace(/\\n\\n\[Sent \w{3} \d{4}-[^\]]*\]/g, ''))

/**
 * A loopback chat-completions server. A chat's own requests, which always offer tools, take the replies given to
 * `queue` and then those of `script`. Side requests (titles, summaries, advice) go to `sideScript`.
 */
export async function startModelServer() {
  const queued: (Script | ScriptedReply | string)[] = []
  let calls = 0

  const server = createServer((request, response) => {
    if (model.key && request.headers.authorization !== `Bearer ${model.key}`) {
      return sendJson(response, 401, { error: { message: 'Incorrect API key provided.' } })
    }
    if (request.url === '/v1/models') return sendJson(response, 200, { data: [{ id: 'scripted', object: 'model' }] })
    if (request.url !== '/v1/chat/completions') return sendJson(response, 404, { error: { message: 'Not found' } })
    json(request)
      .then((body) => answer(model.keepsTimes ? body : withoutTimes(body), response))
      .catch((error) => sendJson(response, 400, { error: { message: String(error) } }))
  })

  async function answer(body: any, response: ServerResponse) {
    const isTurn = body.tools && !asksForSummary(body)
    ;(isTurn ? model.requests : model.sideRequests).push(body)
    const next = isTurn ? (queued.shift() ?? model.script) : model.sideScript
    const scripted = typeof next === 'function' ? await next(body) : next
    const reply = typeof scripted === 'string' ? { content: scripted } : scripted
    if (reply.raw) return reply.raw(response)
    if (reply.status) return sendJson(response, reply.status, { error: { message: reply.content } })

    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const send = (delta: object, finish_reason: string | null = null, usage?: object) =>
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }], usage })}\n\n`)
    if (reply.reasoning) send({ reasoning_content: reply.reasoning })
    for (const content of reply.content?.match(reply.pace ? /.{1,4}/gsu : /.{1,400}/gsu) ?? []) {
      if (response.destroyed) return
      send({ content })
      if (reply.pace) await sleep(reply.pace)
    }
    reply.calls?.forEach(({ name, arguments: args = {} }, index) => {
      const text = typeof args === 'string' ? args : JSON.stringify(args)
      send({ tool_calls: [{ index, id: `call_${++calls}`, type: 'function', function: { name, arguments: text } }] })
    })
    send({}, reply.finish ?? (reply.calls ? 'tool_calls' : 'stop'), reply.usage)
    response.end('data: [DONE]\n\n')
  }

  await once(server.listen(0, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`
  const model = {
    url,
    /** When set, any other key is refused. */
    key: undefined as string | undefined,
    env: { OPENAI_BASE_URL: url, OPENAI_API_KEY: 'sk-scripted-key', PRENTICE_MODEL: 'scripted' },
    /** Unless set, scripts and tests get requests without each message's time, which differs from run to run. */
    keepsTimes: false,
    requests: [] as any[],
    sideRequests: [] as any[],
    script: (() => 'Done.') as Script,
    sideScript: (() => 'A short answer') as Script,
    queue: (...replies: typeof queued) => void queued.push(...replies),
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
  return model
}

export type ModelServer = Awaited<ReturnType<typeof startModelServer>>

function sendJson(response: ServerResponse, status: number, body: object) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
}
