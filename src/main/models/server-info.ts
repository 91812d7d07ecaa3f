import { z } from 'zod'
import type { ModelsDeps } from './deps.ts'
import type { Connection } from './providers.ts'
import { fetchFrom } from './wire/endpoint.ts'

const PROBE_TIMEOUT_MS = 3000
const LOAD_TIMEOUT_MS = 120_000

const size = z.int().positive().optional().catch(undefined)
const listed = z.object({ id: z.string(), max_model_len: size, context_length: size, context_window: size })
const REPLIES = {
  list: z.object({ data: z.array(listed) }),
  llamacpp: z.object({ default_generation_settings: z.object({ n_ctx: size }) }),
  lmstudio: z.object({ data: z.array(z.object({ id: z.string(), state: z.string(), loaded_context_length: size })) }),
  ollama: z.object({ models: z.array(z.object({ name: z.string(), context_length: size })) }),
}

export interface ServerInfo {
  /** The preset of the program that answered. */
  server?: string
  contextWindow?: number
}

/** Asks a server what it is and, given a model, which window it loaded it with. Silence is no failure. */
export async function askServer(deps: ModelsDeps, connection: Connection, model?: string): Promise<ServerInfo> {
  const root = connection.baseUrl.replace(/\/v1$/, '')

  async function ask<Reply>(url: string, schema: z.ZodType<Reply>, init: RequestInit = {}): Promise<Reply | undefined> {
    try {
      const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS)
      const response = await fetchFrom({ connection, fetch: deps.modelFetch }, url, { signal, ...init })
      return schema.parse(await response.json())
    } catch {
      return undefined
    }
  }

  async function ollama(mayLoad = true): Promise<ServerInfo | undefined> {
    const running = await ask(`${root}/api/ps`, REPLIES.ollama)
    const loaded = running?.models.find(({ name }) => name === model || name === `${model}:latest`)
    if (!running || loaded || !model || !mayLoad)
      return running && { server: 'ollama', contextWindow: loaded?.context_length }
    // The window is settled only at loading, which a request with no prompt brings about.
    const load = { method: 'POST', body: JSON.stringify({ model }), signal: AbortSignal.timeout(LOAD_TIMEOUT_MS) }
    await ask(`${root}/api/generate`, z.unknown(), load)
    return ollama(false)
  }

  async function llamacpp(): Promise<ServerInfo | undefined> {
    const props = await ask(`${root}/props${model ? `?model=${encodeURIComponent(model)}` : ''}`, REPLIES.llamacpp)
    return props && { server: 'llamacpp', contextWindow: props.default_generation_settings.n_ctx }
  }

  async function lmstudio(): Promise<ServerInfo | undefined> {
    const list = await ask(`${root}/api/v0/models`, REPLIES.lmstudio)
    return (
      list && { server: 'lmstudio', contextWindow: list.data.find(({ id }) => id === model)?.loaded_context_length }
    )
  }

  async function anyServer(): Promise<ServerInfo | undefined> {
    const list = await ask(`${connection.baseUrl}/models`, REPLIES.list)
    const entry = list?.data.find(({ id }) => id === model)
    const server = list?.data.some((each) => each.max_model_len) ? 'vllm' : 'custom'
    return list && { server, contextWindow: entry?.max_model_len ?? entry?.context_length ?? entry?.context_window }
  }

  const probes = connection.local ? [ollama, llamacpp, lmstudio, anyServer] : [anyServer]
  const answers = (await Promise.all(probes.map((probe) => probe()))).filter((answer) => answer !== undefined)
  return answers.find((answer) => answer.contextWindow) ?? answers[0] ?? {}
}
