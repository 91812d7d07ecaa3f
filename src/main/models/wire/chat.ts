import type { WireApi } from './api.ts'
import { chatBody } from './chat-request.ts'
import { type Chunk, readChatStream } from './chat-stream.ts'

export const chatApi: WireApi<Chunk> = {
  body: chatBody,
  path: '/chat/completions',
  read: readChatStream,
}
