import type { Handlers } from '../../shared/contract/method.ts'
import { ENVIRONMENT_PROVIDER, modelMethods } from '../../shared/contract/models.ts'
import type { Core } from '../core/core.ts'
import { removeProvider, saveProvider, setContextWindow } from './manage.ts'
import { PRESETS } from './presets.ts'
import { defaultModel, describeProvider, environmentProvider, findProvider } from './providers.ts'
import { detailsOf, tryModel } from './trial.ts'

export const methods = modelMethods

export function createHandlers(core: Core): Handlers<typeof methods> {
  return {
    presets: () => PRESETS.map(({ id, name, addresses, local }) => ({ id, name, addresses, local })),
    overview() {
      const saved = core.settings.get().providers.filter(({ id }) => id !== ENVIRONMENT_PROVIDER)
      const model = defaultModel(core)
      return {
        providers: [...saved, environmentProvider(core) ?? []].flat().map((each) => describeProvider(core, each)),
        defaultModel: model,
        defaultFromEnvironment: Boolean(model && core.env.PRENTICE_MODEL?.trim()),
      }
    },
    detect: async () => (await import('./discovery.ts')).detectProviders(core),
    list: async ({ provider }) => (await import('./discovery.ts')).listModels(core, provider),
    test: async ({ provider, model }) => tryModel(await core.models.open(provider, model)),
    details: async (ref) => detailsOf(await core.models.get(ref)),
    saveProvider: (draft) => saveProvider(core, draft),
    removeProvider: ({ id }) => removeProvider(core, id),
    setDefault(ref) {
      findProvider(core, ref.provider)
      core.settings.update(() => ({ defaultModel: ref }))
    },
    setContextWindow: ({ tokens, ...ref }) => setContextWindow(core, ref, tokens),
  }
}
