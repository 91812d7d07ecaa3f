import { z } from 'zod'
import type { ModelsDeps } from './deps.ts'
import type { ModelFacts } from './facts.ts'
import { factsIn, listedModel, maybe, size } from './listed-model.ts'
import type { Connection } from './providers.ts'
import { fetchFrom, modelListUrl } from './wire/endpoint.ts'

const PROBE_TIMEOUT_MS = 3000
const LOAD_TIMEOUT_MS = 120_000
const LIKELY_WINDOW = { ollamaCloud: 128_000, lmstudio: 32_768 }

const REPLIES = {
  list: z.object({ data: z.array(listedModel) }),
  llamacpp: z.object({
    default_generation_settings: z.object({ n_ctx: size }),
    modalities: maybe(z.object({ vision: z.boolean() })),
  }),
  lmstudio: z.object({
    data: z.array(
      z.object({
        id: z.string(),
        state: z.string(),
        type: maybe(z.string()),
        loaded_context_length: size,
        max_context_length: size,
      }),
    ),
  }),
  ollamaRunning: z.object({ models: z.array(z.object({ name: z.string(), context_length: size })) }),
  ollamaModel: z.object({
    remote_host: maybe(z.string()),
    capabilities: maybe(z.array(z.string())),
    model_info: maybe(z.record(z.string(), size)),
  }),
}

export interface ServerInfo extends ModelFacts {
  /** The preset of the program that answered. */
  server?: string
  /** The best guess, where it tells no window. */
  likelyWindow?: number
}

/** Asks a server what it is and, given a model, what it knows of it. Silence is no failure. */
export async function askServer(deps: ModelsDeps, connection: Connection, model?: string): Promise<ServerInfo> {
  const root = connection.baseUrl.replace(/\/v1$/, '')
  const aboutModel = { method: 'POST', body: JSON.stringify({ model }) }

  async function ask<Reply>(url: string, schema: z.ZodType<Reply>, init: RequestInit = {}): Promise<Reply | undefined> {
    try {
      const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS)
      const response = await fetchFrom({ connection, fetch: deps.modelFetch }, url, { signal, ...init })
      return schema.parse(await response.json())
    } catch {
      return undefined
    }
  }

  async function ollama(): Promise<ServerInfo | undefined> {
    const running = () => ask(`${root}/api/ps`, REPLIES.ollamaRunning)
    const loadedIn = (list: Awaited<ReturnType<typeof running>>) =>
      list?.models.find(({ name }) => name === model || name === `${model}:latest`)
    const list = await running()
    if (!list || !model) return list && { server: 'ollama' }

    const {
      remote_host,
      capabilities,
      model_info = {},
    } = (await ask(`${root}/api/show`, REPLIES.ollamaModel, aboutModel)) ?? {}
    const levels = capabilities?.includes('thinking') === false ? [] : undefined
    const info = { server: 'ollama', seesImages: capabilities?.includes('vision'), levels }
    // A cloud model is never loaded here, and runs with its whole window.
    if (remote_host || /[:-]cloud$/.test(model)) {
      const contextWindow = Object.entries(model_info).find(([name]) => name.endsWith('.context_length'))?.[1]
      return { ...info, contextWindow, likelyWindow: LIKELY_WINDOW.ollamaCloud }
    }
    if (loadedIn(list)) return { ...info, contextWindow: loadedIn(list)?.context_length }
    // The window is settled only at loading, which a request with no prompt brings about.
    await ask(`${root}/api/generate`, z.unknown(), { ...aboutModel, signal: AbortSignal.timeout(LOAD_TIMEOUT_MS) })
    return { ...info, contextWindow: loadedIn(await running())?.context_length }
  }

  async function llamacpp(): Promise<ServerInfo | undefined> {
    const props = await ask(`${root}/props${model ? `?model=${encodeURIComponent(model)}` : ''}`, REPLIES.llamacpp)
    const contextWindow = props?.default_generation_settings.n_ctx
    return props && { server: 'llamacpp', contextWindow, seesImages: props.modalities?.vision }
  }

  async function lmstudio(): Promise<ServerInfo | undefined> {
    const list = await ask(`${root}/api/v0/models`, REPLIES.lmstudio)
    const entry = list?.data.find(({ id }) => id === model)
    return (
      list && {
        server: 'lmstudio',
        contextWindow: entry?.loaded_context_length,
        // It unloads an idle model, and does not say with which window it will load it again.
        likelyWindow: Math.min(entry?.max_context_length ?? Infinity, LIKELY_WINDOW.lmstudio),
        seesImages: entry?.type ? entry.type === 'vlm' : undefined,
      }
    )
  }

  async function anyServer(): Promise<ServerInfo | undefined> {
    const list = await ask(modelListUrl(connection), REPLIES.list)
    const entry = list?.data.find(({ id }) => id === model)
    const server = list?.data.some((each) => each.max_model_len) ? 'vllm' : 'custom'
    return list && { server, ...(entry && factsIn(entry)) }
  }

  const probes = connection.local ? [ollama, llamacpp, lmstudio, anyServer] : [anyServer]
  const answers = (await Promise.all(probes.map((probe) => probe()))).filter((answer) => answer !== undefined)
  return answers.find((answer) => answer.contextWindow) ?? answers[0] ?? {}
}
