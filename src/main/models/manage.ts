import type { Provider, ProviderDraft } from '../../shared/contract/models.ts'
import { BUILT_IN_PROVIDER, ENVIRONMENT_PROVIDER } from '../../shared/contract/names.ts'
import type { ModelRef, ProviderSettings } from '../../shared/contract/settings.ts'
import { fail } from '../../shared/errors.ts'
import { unusedName } from '../text/unused-name.ts'
import type { ModelsDeps } from './deps.ts'
import { presetOf } from './presets.ts'
import { baseOf, describeProvider, findProvider, isSameHost } from './providers.ts'

export async function saveProvider(deps: ModelsDeps, { id, key, ...draft }: ProviderDraft): Promise<Provider> {
  if (id === ENVIRONMENT_PROVIDER) return describeProvider(deps, findProvider(deps, id))
  const saved = id === undefined ? undefined : findProvider(deps, id)
  const taken = new Set(deps.settings.get().providers.map((other) => other.id))
  const provider: ProviderSettings = {
    id: id ?? unusedName(presetOf(draft).id, (name) => taken.has(name)),
    ...saved,
    name: draft.name || undefined,
    preset: presetOf(draft).id,
    baseUrl: baseOf(draft.baseUrl),
    api: draft.api,
  }
  const keys = deps.secrets.providerKeys(provider.baseUrl)
  if (key) await keys.set(provider.id, key)
  else if (!saved || !isSameHost(saved, provider)) keys.delete(provider.id)
  deps.settings.update(({ providers }) => ({
    providers: saved ? providers.map((each) => (each.id === id ? provider : each)) : [...providers, provider],
  }))
  return describeProvider(deps, provider)
}

export function removeProvider(deps: ModelsDeps, id: string): void {
  requireEditable(deps, id)
  deps.secrets.providerKeys().delete(id)
  deps.settings.update(({ providers, defaultModel }) => ({
    providers: providers.filter((provider) => provider.id !== id),
    defaultModel: defaultModel?.provider === id ? undefined : defaultModel,
  }))
}

export function setContextWindow(
  deps: ModelsDeps,
  { provider: id, model }: ModelRef,
  tokens: number | undefined,
): void {
  function withWindow<Owner extends Pick<ProviderSettings, 'contextWindows'>>(owner: Owner): Owner {
    const { [model]: _, ...others } = owner.contextWindows ?? {}
    return { ...owner, contextWindows: tokens ? { ...others, [model]: tokens } : others }
  }
  if (id === BUILT_IN_PROVIDER) {
    deps.settings.update(({ localModels = {} }) => ({ localModels: withWindow(localModels) }))
    return
  }
  requireEditable(deps, id)
  deps.settings.update(({ providers }) => ({
    providers: providers.map((provider) => (provider.id === id ? withWindow(provider) : provider)),
  }))
}

function requireEditable(deps: ModelsDeps, id: string): void {
  if (id === ENVIRONMENT_PROVIDER) throw fail('invalid', 'models.environmentFixed')
  findProvider(deps, id)
}
