import { ENVIRONMENT_PROVIDER, type Provider, type ProviderDraft } from '../../shared/contract/models.ts'
import type { ModelRef, ProviderSettings } from '../../shared/contract/settings.ts'
import { fail } from '../../shared/errors.ts'
import type { Core } from '../core/core.ts'
import { presetOf } from './presets.ts'
import { baseOf, describeProvider, findProvider, isSameHost } from './providers.ts'

export async function saveProvider(core: Core, { id, key, ...draft }: ProviderDraft): Promise<Provider> {
  if (id === ENVIRONMENT_PROVIDER) return describeProvider(core, findProvider(core, id))
  const saved = id === undefined ? undefined : findProvider(core, id)
  const provider: ProviderSettings = {
    id: id ?? unusedId(core, presetOf(draft).id),
    ...saved,
    name: draft.name || undefined,
    preset: presetOf(draft).id,
    baseUrl: baseOf(draft.baseUrl),
    api: draft.api,
  }
  const keys = core.secrets.providerKeys(provider.baseUrl)
  if (key) await keys.set(provider.id, key)
  else if (!saved || !isSameHost(saved, provider)) keys.delete(provider.id)
  core.settings.update(({ providers }) => ({
    providers: saved ? providers.map((each) => (each.id === id ? provider : each)) : [...providers, provider],
  }))
  return describeProvider(core, provider)
}

export function removeProvider(core: Core, id: string): void {
  editableProvider(core, id)
  core.secrets.providerKeys().delete(id)
  core.settings.update(({ providers, defaultModel }) => ({
    providers: providers.filter((provider) => provider.id !== id),
    defaultModel: defaultModel?.provider === id ? undefined : defaultModel,
  }))
}

export function setContextWindow(core: Core, { provider: id, model }: ModelRef, tokens: number | undefined): void {
  editableProvider(core, id)
  core.settings.update(({ providers }) => ({
    providers: providers.map((provider) => {
      if (provider.id !== id) return provider
      const { [model]: _, ...others } = provider.contextWindows ?? {}
      return { ...provider, contextWindows: tokens ? { ...others, [model]: tokens } : others }
    }),
  }))
}

function editableProvider(core: Core, id: string): ProviderSettings {
  if (id === ENVIRONMENT_PROVIDER) throw fail('invalid', 'models.environmentFixed')
  return findProvider(core, id)
}

function unusedId(core: Core, stem: string): string {
  const taken = new Set(core.settings.get().providers.map(({ id }) => id))
  let id = stem
  for (let count = 2; taken.has(id); count++) id = `${stem}-${count}`
  return id
}
