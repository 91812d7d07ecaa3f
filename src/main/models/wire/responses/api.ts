import type { ResponseCreateParamsStreaming } from 'openai/resources/responses/responses'
import type { WireApi } from '../api.ts'
import { streamFromOpenAi } from '../openai.ts'
import { responsesBody } from './request.ts'
import { readResponseStream } from './stream.ts'

/** OpenAI's Responses API. */
export const responsesApi: WireApi = {
  body: responsesBody,
  send: (body: ResponseCreateParamsStreaming, exchange) =>
    streamFromOpenAi(
      exchange,
      (client) => client.responses.create(body, { signal: exchange.signal }),
      readResponseStream,
    ),
}
