import Anthropic, { APIConnectionError, APIError } from '@anthropic-ai/sdk'
import { ConnectionError, ServerError, type WireApi } from '../api.ts'
import { clientOptions } from '../endpoint.ts'
import { messagesBody } from './request.ts'
import { readMessageStream } from './stream.ts'

const LATE_TOOLS_BETA = 'inline-tools-2026-09-15'

/** Anthropic's Messages API. */
export const messagesApi: WireApi = {
  body: messagesBody,
  async send(body: Anthropic.MessageCreateParamsStreaming, { endpoint, signal, watch, onDelta }) {
    const hasLateTools = body.tools?.some((tool) => 'defer_loading' in tool)
    const options = clientOptions(endpoint, hasLateTools ? { 'anthropic-beta': LATE_TOOLS_BETA } : {})
    // This SDK adds the `/v1` itself.
    const client = new Anthropic({ ...options, baseURL: options.baseURL.replace(/\/v1$/, ''), streamIdleTimeout: null })
    try {
      const { data, response } = await client.messages.create(body, { signal }).withResponse()
      return await readMessageStream(watch(data, response), onDelta)
    } catch (error) {
      if (error instanceof APIConnectionError) throw new ConnectionError(error.message, { cause: error.cause })
      if (!(error instanceof APIError)) throw error
      throw new ServerError(error.message, { status: error.status, body: error.error, headers: error.headers })
    }
  },
}
