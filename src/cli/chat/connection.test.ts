import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import type { ServerResponse } from 'node:http'
import { createServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { makeCertificate } from '../../testing/certificate.ts'
import { testWorld } from '../../testing/test-app.ts'
import { delta, finished, sse } from '../../testing/wire.ts'

const calling = (name: string, args: object, id: number) =>
  sse(delta({ tool_calls: [{ index: 0, id: `c${id}`, function: { name, arguments: JSON.stringify(args) } }] })) +
  sse(finished('tool_calls'))

/** A provider over TLS that has ten files read, and leaves the end of each response to `end`. */
async function runAgainst(end: (response: ServerResponse) => void) {
  const world = await testWorld()
  const { authority, ...certificate } = await makeCertificate(join(world.root, 'tls'))
  const replies = [
    calling('select_skill', { skill_name: 'files' }, 0),
    ...Array.from({ length: 10 }, (_, at) => calling('read_file', { path: `${at}.txt` }, at + 1)),
  ]
  for (let at = 0; at < 10; at++) writeFileSync(join(world.cwd, `${at}.txt`), 'A note.')
  const sockets = new Set<unknown>()
  const server = createServer(certificate, (request, response) => {
    sockets.add(request.socket)
    const reply = replies.shift() ?? sse(delta({ content: 'Ten.' })) + sse(finished())
    request.resume()
    // A gateway's reason phrase need not be English.
    response.writeHead(200, Buffer.from('成功').toString('latin1'), { 'content-type': 'text/event-stream' })
    response.write(Buffer.from(`${reply}data: [DONE]\n\n`))
    end(response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const address = `https://127.0.0.1:${(server.address() as AddressInfo).port}/v1`
  Object.assign(world.env, { OPENAI_BASE_URL: address, NODE_EXTRA_CA_CERTS: authority })
  const { stdout } = await world.cli(['run', 'Count the notes.'])
  return { answer: stdout.trim(), connections: sockets.size }
}

test('steps share connections, though the server ends each response only after its [DONE] has been read', async () => {
  let open: ServerResponse | undefined
  const { answer, connections } = await runAgainst((response) => {
    open?.end()
    open = response
  })
  expect(answer).toBe('Ten.')
  expect(connections).toBeLessThanOrEqual(5)
})

test('a server that never ends a response after [DONE] does not keep the command running', async () => {
  expect((await runAgainst(() => {})).answer).toBe('Ten.')
})
