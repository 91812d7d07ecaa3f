import OpenAI, { APIConnectionError, APIError, type APIPromise } from 'openai'
import { ConnectionError, type Exchange, type OnDelta, ServerError, type WireReply } from './api.ts'
import { clientOptions } from './endpoint.ts'

const WAIT_FOR_END_MS = 1000

/** Streams one reply through OpenAI's SDK. `read` has its own type for events, since servers stray from the SDK's. */
export async function streamFromOpenAi<Event>(
  { endpoint, watch, onDelta }: Exchange,
  create: (client: OpenAI) => APIPromise<unknown>,
  read: (events: AsyncIterable<Event>, onDelta: OnDelta) => Promise<WireReply>,
): Promise<WireReply> {
  try {
    const options = clientOptions(endpoint)
    const client = new OpenAI({ ...options, fetch: async (url, init) => keepingAlive(await options.fetch(url, init)) })
    const { data, response } = await create(client).withResponse()
    return await read(watch(data as AsyncIterable<Event>, response), onDelta)
  } catch (error) {
    if (error instanceof APIConnectionError) throw new ConnectionError(error.message, { cause: error.cause })
    if (!(error instanceof APIError)) throw error
    throw new ServerError(error.message, { status: error.status, body: error.error, headers: error.headers })
  }
}

/**
 * The SDK cancels the body at `[DONE]`, often a moment before the server ends it. That closes the connection, and the
 * next step pays for a TLS handshake. So the cancel is put off; Stop still hangs up at once, through its signal.
 * Without TLS a new connection costs less than this does. In the window, Chromium keeps the connection by itself.
 */
function keepingAlive(response: Response): Response {
  const { ok, body, url, status, headers } = response
  if (!ok || !body || !url.startsWith('https:')) return response
  const { readable, writable } = new TransformStream()
  body.pipeTo(writable, { preventCancel: true }).catch(() => {
    setTimeout(() => void body.cancel().catch(() => {}), WAIT_FOR_END_MS).unref()
  })
  return new Response(readable, { status, headers })
}
