import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'

export interface BenchCall {
  name: string
  arguments: object
}

export interface Exchange {
  arrivedAt: number
  answeredAt: number
  body: Buffer
}

export interface InstantServer {
  url: string
  /** Answers the next requests with these calls and then with text, and collects the exchanges. */
  expect(calls: BenchCall[], onRequest?: () => void): Exchange[]
  close(): void
}

/** A model that answers at once, on chat completions and on the Responses API. */
export async function startInstantServer(): Promise<InstantServer> {
  let script: { calls: BenchCall[]; exchanges: Exchange[]; onRequest?: () => void } = { calls: [], exchanges: [] }
  const server = createServer((request, response) => {
    if (request.method !== 'POST') return void response.writeHead(404).end()
    void buffer(request).then((body) => {
      const arrivedAt = performance.now()
      // Titles and summaries offer no tools, and are not what is measured.
      const isTurn = body.includes('"tools":[{')
      const id = `call_${script.exchanges.length}_${Math.round(arrivedAt)}`
      const call = isTurn ? script.calls[script.exchanges.length] : undefined
      if (isTurn) script.onRequest?.()
      const events = request.url?.endsWith('/responses') ? responseEvents(id, call) : completionEvents(id, call)
      response.writeHead(200, { 'content-type': 'text/event-stream' })
      if (isTurn) script.exchanges.push({ arrivedAt, answeredAt: performance.now(), body })
      response.end(events)
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    expect: (calls, onRequest) => (script = { calls, exchanges: [], onRequest }).exchanges,
    close: () => server.close().closeAllConnections(),
  }
}

function completionEvents(id: string, call: BenchCall | undefined): string {
  const invocation = call && { name: call.name, arguments: JSON.stringify(call.arguments) }
  const delta = invocation
    ? { tool_calls: [{ index: 0, id, type: 'function', function: invocation }] }
    : { content: 'Done.' }
  const choice = { index: 0, delta: { role: 'assistant', ...delta }, finish_reason: call ? 'tool_calls' : 'stop' }
  return `data: ${JSON.stringify({ id, choices: [choice] })}\n\ndata: [DONE]\n\n`
}

function responseEvents(id: string, call: BenchCall | undefined): string {
  const item = call
    ? { type: 'function_call', call_id: id, name: call.name, arguments: JSON.stringify(call.arguments) }
    : { type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text: 'Done.' }] }
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id } },
  ]
    .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join('')
}
