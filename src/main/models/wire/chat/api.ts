import type { ChatCompletionCreateParamsStreaming } from 'openai/resources/chat/completions'
import type { WireApi } from '../api.ts'
import { streamFromOpenAi } from '../openai.ts'
import { chatBody } from './request.ts'
import { readChatStream } from './stream.ts'

/** OpenAI's chat completions, which nearly every server speaks. */
export const chatApi: WireApi = {
  body: chatBody,
  send: (body: ChatCompletionCreateParamsStreaming, exchange) =>
    streamFromOpenAi(
      exchange,
      (client) => client.chat.completions.create(body, { signal: exchange.signal }),
      readChatStream,
    ),
}
