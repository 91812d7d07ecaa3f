import type { ApiName } from '../../shared/contract/settings.ts'
import type { WireApi } from './wire/api.ts'

/** The APIs that servers speak. Each writes its own requests and reads its own streams and errors, with its own SDK. */
export const APIS: Record<ApiName, () => Promise<WireApi>> = {
  chat: async () => (await import('./wire/chat/api.ts')).chatApi,
  responses: async () => (await import('./wire/responses/api.ts')).responsesApi,
  messages: async () => (await import('./wire/messages/api.ts')).messagesApi,
}
