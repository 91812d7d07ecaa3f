import type { Handlers } from '../../shared/contract/method.ts'
import { ENVIRONMENT_PROVIDER, modelMethods } from '../../shared/contract/models.ts'
import type { ModelsDeps } from './deps.ts'
import { removeProvider, saveProvider, setContextWindow } from './manage.ts'
import { PRESETS } from './presets.ts'
import { defaultModel, describeProvider, environmentProvider, findProvider } from './providers.ts'
import { detailsOf, tryModel } from './trial.ts'

export const methods = modelMethods

export function createHandlers(deps: ModelsDeps): Handlers<typeof methods> {
  return {
    presets: () => PRESETS.map(({ id, name, addresses, local }) => ({ id, name, addresses, local })),
    overview() {
      const saved = deps.settings.get().providers.filter(({ id }) => id !== ENVIRONMENT_PROVIDER)
      const model = defaultModel(deps)
      return {
        providers: [...saved, environmentProvider(deps) ?? []].flat().map((each) => describeProvider(deps, each)),
        defaultModel: model,
        defaultFromEnvironment: Boolean(model && deps.env.PRENTICE_MODEL?.trim()),
      }
    },
    detect: async () => (await import('./discovery.ts')).detectProviders(deps),
    list: async ({ provider }) => (await import('./discovery.ts')).listModels(deps, provider),
    test: async ({ provider, model }) => tryModel(await deps.models.open(provider, model)),
    details: async (ref) => detailsOf(await deps.models.get(ref)),
    saveProvider: (draft) => saveProvider(deps, draft),
    removeProvider: ({ id }) => removeProvider(deps, id),
    setDefault(ref) {
      findProvider(deps, ref.provider)
      deps.settings.update(() => ({ defaultModel: ref }))
    },
    setContextWindow: ({ tokens, ...ref }) => setContextWindow(deps, ref, tokens),
  }
}
