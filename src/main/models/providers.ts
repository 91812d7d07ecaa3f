import type { Provider, ProviderDraft } from '../../shared/contract/models.ts'
import { BUILT_IN_PROVIDER, ENVIRONMENT_PROVIDER } from '../../shared/contract/names.ts'
import { addressSchema, type ModelRef, type ProviderSettings } from '../../shared/contract/settings.ts'
import { fail } from '../../shared/errors.ts'
import type { ModelsDeps } from './deps.ts'
import { OPENAI_ADDRESS, type Preset, presetOf } from './presets.ts'

/** A provider with its key: all it takes to reach it. It never leaves the core. */
export interface Connection {
  settings: ProviderSettings
  name: string
  baseUrl: string
  preset: Preset
  key: string | undefined
  /** On this machine or a private network, where models are slow and windows small. */
  local: boolean
}

const PRIVATE_HOST = /^(localhost|\[::1\]|.+\.local|(0|10|127|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+)+)$/

/** People paste the whole endpoint as often as its base. Nothing is ever appended: providers differ on `/v1`. */
export function baseOf(address: string): string {
  return new URL(address).href.replace(/\/+$/, '').replace(/\/(chat\/completions|responses|messages)$/, '')
}

export function isSameHost(one: { baseUrl: string }, other: { baseUrl: string }): boolean {
  return new URL(one.baseUrl).origin === new URL(other.baseUrl).origin
}

export function environmentProvider({ env }: ModelsDeps): ProviderSettings | undefined {
  if (!env.OPENAI_BASE_URL && !env.OPENAI_API_KEY) return undefined
  const address = addressSchema.safeParse(env.OPENAI_BASE_URL || OPENAI_ADDRESS)
  if (!address.success) throw fail('invalid', 'models.badEnvironmentAddress')
  return { id: ENVIRONMENT_PROVIDER, baseUrl: address.data }
}

export function findProvider(deps: ModelsDeps, id: string): ProviderSettings {
  const found =
    id === ENVIRONMENT_PROVIDER
      ? environmentProvider(deps)
      : deps.settings.get().providers.find((provider) => provider.id === id)
  if (found) return found
  throw fail('not-found', id === ENVIRONMENT_PROVIDER ? 'models.environmentGone' : 'models.noSuchProvider', { id })
}

export function defaultModel(deps: ModelsDeps): ModelRef | undefined {
  const saved = deps.settings.get().defaultModel
  const model = deps.env.PRENTICE_MODEL?.trim()
  if (!model) return saved
  if (/^local:./i.test(model)) return { provider: BUILT_IN_PROVIDER, model: model.slice('local:'.length).trim() }
  if (saved && !deps.env.OPENAI_BASE_URL) return { provider: saved.provider, model }
  return environmentProvider(deps) && { provider: ENVIRONMENT_PROVIDER, model }
}

export function describeProvider(deps: ModelsDeps, provider: ProviderSettings): Provider {
  const { id, baseUrl, api } = provider
  const hasKey =
    id === ENVIRONMENT_PROVIDER
      ? Boolean(deps.env.OPENAI_API_KEY)
      : deps.secrets.providerKeys(baseUrl).names().includes(id)
  return { id, name: nameOf(provider), preset: presetOf(provider).id, baseUrl, api, hasKey }
}

export async function connect(deps: ModelsDeps, provider: string | ProviderDraft): Promise<Connection> {
  if (typeof provider === 'string') {
    const settings = findProvider(deps, provider)
    return connectionTo(settings, await keyOf(deps, settings))
  }
  const { id, key, ...draft } = provider
  const saved = id === undefined ? undefined : findProvider(deps, id)
  const keptKey = !key && saved && isSameHost(saved, draft) ? await keyOf(deps, saved) : undefined
  return connectionTo({ ...saved, ...draft, id: id ?? '' }, key ?? keptKey)
}

function connectionTo(settings: ProviderSettings, key: string | undefined): Connection {
  const name = nameOf(settings)
  // Such a key cannot go in a header, and the runtime's own error would quote it.
  if (key && /[^\x20-\x7e]/.test(key)) throw fail('invalid', 'models.malformedKey', { provider: name })
  const preset = presetOf(settings)
  const local = preset.local || PRIVATE_HOST.test(new URL(settings.baseUrl).hostname)
  return { settings, name, baseUrl: baseOf(settings.baseUrl), preset, key, local }
}

async function keyOf(deps: ModelsDeps, provider: ProviderSettings): Promise<string | undefined> {
  if (provider.id === ENVIRONMENT_PROVIDER) return deps.env.OPENAI_API_KEY?.trim() || undefined
  try {
    return await deps.secrets.providerKeys(provider.baseUrl).get(provider.id)
  } catch (error) {
    // The CLI cannot open the keychain. The environment's key stands in, but only at the host it is meant for.
    const environment = environmentProvider(deps)
    if (!deps.env.OPENAI_API_KEY || !environment || !isSameHost(environment, provider)) throw error
    return keyOf(deps, environment)
  }
}

function nameOf(provider: ProviderSettings): string {
  const preset = presetOf(provider)
  return provider.name || (preset.addresses.length ? preset.name : new URL(provider.baseUrl).host)
}
