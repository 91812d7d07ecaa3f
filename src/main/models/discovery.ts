import type { ProviderDraft } from '../../shared/contract/models.ts'
import type { ModelsDeps } from './deps.ts'
import { PRESETS } from './presets.ts'
import { connect, describeProvider, environmentProvider } from './providers.ts'
import { askServer } from './server-info.ts'
import { ConnectionError, ServerError } from './wire/api.ts'
import { type Endpoint, fetchFrom, modelListUrl } from './wire/endpoint.ts'
import { explain, failureAt } from './wire/failures.ts'

const LIST_TIMEOUT_MS = 20_000
/** Providers list these beside the models that can chat. */
const NOT_FOR_CHAT =
  /embed|rerank|whisper|moderation|dall-e|(^|-)(tts|transcribe|realtime|sora|imagen|veo)(-|$)|^gpt-image/i

/** The environment's provider, then each local server that answers. No key is sent while looking. */
export async function detectProviders(deps: ModelsDeps): Promise<ProviderDraft[]> {
  const usual = PRESETS.filter(({ local }) => local).flatMap(({ addresses }) => addresses)
  const addresses = deps.env.PRENTICE_PROBE_URLS?.split(/[\s,]+/).filter((address) => URL.canParse(address)) ?? usual
  const running = await Promise.all(
    addresses.map(async (baseUrl) => {
      const { server } = await askServer(deps, await connect(deps, { baseUrl }))
      return server ? [{ id: '', preset: server, baseUrl }] : []
    }),
  )
  return [environmentProvider(deps) ?? [], ...running].flat().map((found) => {
    const { id, name, preset, baseUrl } = describeProvider(deps, found)
    return { ...(id && { id }), name, preset, baseUrl }
  })
}

export async function listModels(deps: ModelsDeps, provider: string | ProviderDraft): Promise<string[]> {
  const connection = await connect(deps, provider)
  const endpoint = { connection, fetch: deps.modelFetch, redact: deps.secrets.redact }
  const signal = AbortSignal.timeout(LIST_TIMEOUT_MS)
  const list = await fetchList(endpoint, signal).catch((error) => {
    throw signal.aborted
      ? failureAt(endpoint, 'models.stalled', '', { seconds: LIST_TIMEOUT_MS / 1000 })
      : explain(error, endpoint)
  })
  // Ollama with no models gives null, and some hosts give a bare array.
  const entries = Array.isArray(list) ? list : list?.data === null ? [] : list?.data
  if (!Array.isArray(entries)) throw failureAt(endpoint, 'models.noList', 'no "data" in the reply')
  const ids = entries.flatMap((entry) => (typeof entry?.id === 'string' ? [entry.id as string] : []))
  const names = connection.preset.id === 'gemini' ? ids.map((id) => id.replace(/^models\//, '')) : ids
  return [...new Set(names)].filter((id) => !NOT_FOR_CHAT.test(id)).sort()
}

async function fetchList(endpoint: Endpoint, signal: AbortSignal): Promise<{ data?: unknown } | undefined> {
  const response = await fetchFrom(endpoint, modelListUrl(endpoint.connection), { signal }).catch((cause) => {
    throw new ConnectionError('No reply', { cause })
  })
  const { ok, status, headers } = response
  if (!ok) throw new ServerError(`${status} ${await response.text()}`, { status, headers })
  return response.json().catch(() => undefined) as Promise<{ data?: unknown } | undefined>
}
