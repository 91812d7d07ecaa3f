import type { ChatCompletionCreateParamsStreaming } from 'openai/resources/chat/completions'
import type { WireApi } from './api.ts'
import { chatBody } from './chat-request.ts'
import { type Chunk, readChatStream } from './chat-stream.ts'

export const chatApi: WireApi<Chunk> = {
  body: chatBody,
  send: (client, body, signal) =>
    client.chat.completions.create(body as ChatCompletionCreateParamsStreaming, { signal }).asResponse(),
  read: readChatStream,
}
