import OpenAI, { APIConnectionError, APIError, type APIPromise } from 'openai'
import { ConnectionError, type Exchange, type OnDelta, ServerError, type WireReply } from './api.ts'
import { clientOptions } from './endpoint.ts'

/** Streams one reply through OpenAI's SDK. `read` has its own type for events, since servers stray from the SDK's. */
export async function streamFromOpenAi<Event>(
  { endpoint, watch, onDelta }: Exchange,
  create: (client: OpenAI) => APIPromise<unknown>,
  read: (events: AsyncIterable<Event>, onDelta: OnDelta) => Promise<WireReply>,
): Promise<WireReply> {
  try {
    const { data, response } = await create(new OpenAI(clientOptions(endpoint))).withResponse()
    return await read(watch(data as AsyncIterable<Event>, response), onDelta)
  } catch (error) {
    if (error instanceof APIConnectionError) throw new ConnectionError(error.message, { cause: error.cause })
    if (!(error instanceof APIError)) throw error
    throw new ServerError(error.message, { status: error.status, body: error.error, headers: error.headers })
  }
}
