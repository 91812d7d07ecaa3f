import type { Handlers } from '../../shared/contract/method.ts'
import { modelMethods, type Provider } from '../../shared/contract/models.ts'
import { BUILT_IN_PROVIDER, ENVIRONMENT_PROVIDER } from '../../shared/contract/names.ts'
import type { ModelsDeps } from './deps.ts'
import { readyNames } from './local/overview.ts'
import { removeProvider, saveProvider, setContextWindow } from './manage.ts'
import { PRESETS } from './presets.ts'
import { defaultModel, describeProvider, environmentProvider, findProvider } from './providers.ts'
import { detailsOf, tryModel } from './trial.ts'
import { detectProviders, listModels } from './discovery.ts'

export const methods = modelMethods

const BUILT_IN: Provider = {
  id: BUILT_IN_PROVIDER,
  name: 'This computer',
  preset: BUILT_IN_PROVIDER,
  baseUrl: '',
  hasKey: false,
}

function builtInModels(deps: ModelsDeps): string[] {
  const ref = defaultModel(deps)
  return readyNames(deps, ref?.provider === BUILT_IN_PROVIDER ? ref.model : undefined)
}

export function createHandlers(deps: ModelsDeps): Handlers<typeof methods> {
  return {
    presets: () => PRESETS.map(({ id, name, addresses, local }) => ({ id, name, addresses, local })),
    overview() {
      const saved = deps.settings.get().providers.filter(({ id }) => id !== ENVIRONMENT_PROVIDER)
      const servers = [...saved, environmentProvider(deps) ?? []].flat().map((each) => describeProvider(deps, each))
      const model = defaultModel(deps)
      return {
        providers: builtInModels(deps).length ? [BUILT_IN, ...servers] : servers,
        defaultModel: model,
        defaultFromEnvironment: Boolean(model && deps.env.PRENTICE_MODEL?.trim()),
      }
    },
    detect: () => detectProviders(deps),
    list: async ({ provider }) => (provider === BUILT_IN_PROVIDER ? builtInModels(deps) : listModels(deps, provider)),
    test: async ({ provider, model }) => tryModel(await deps.models.open(provider, model)),
    details: async (ref) => detailsOf(await deps.models.get(ref)),
    saveProvider: (draft) => saveProvider(deps, draft),
    removeProvider: ({ id }) => removeProvider(deps, id),
    setDefault(ref) {
      if (ref.provider !== BUILT_IN_PROVIDER) findProvider(deps, ref.provider)
      deps.settings.update(() => ({ defaultModel: ref }))
    },
    setContextWindow: ({ tokens, ...ref }) => setContextWindow(deps, ref, tokens),
  }
}
