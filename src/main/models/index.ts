import { BUILT_IN_PROVIDER } from '../../shared/contract/names.ts'
import type { ModelRef } from '../../shared/contract/settings.ts'
import { fail } from '../../shared/errors.ts'
import { lazy } from '../base/lazy.ts'
import type { Backend } from './backend.ts'
import type { ModelsDeps } from './deps.ts'
import { createModel } from './model.ts'
import { connect, defaultModel, environmentProvider } from './providers.ts'
import type { Models } from './service.ts'
import { createServerBackends } from './wire/backend.ts'

export function createModels(deps: ModelsDeps): Models {
  const openServer = createServerBackends(deps)
  const builtIn = lazy(async () => (await import('./local/index.ts')).createBuiltInEngine(deps))

  async function openBackend(ref: ModelRef): Promise<Backend> {
    if (ref.provider === BUILT_IN_PROVIDER) return (await builtIn()).open(ref.model)
    return openServer(await connect(deps, ref.provider), ref.model)
  }

  return {
    async get(ref = defaultModel(deps)) {
      if (!ref) throw fail('not-found', environmentProvider(deps) ? 'models.noModel' : 'models.notSetUp')
      return createModel({ provider: ref.provider, model: ref.model }, await openBackend(ref), deps.log)
    },
    async open(provider, model) {
      if (typeof provider === 'string') return this.get({ provider, model })
      const connection = await connect(deps, provider)
      return createModel({ provider: connection.settings.id, model }, await openServer(connection, model), deps.log)
    },
    defaultRef: () => defaultModel(deps),
    unload: async (folder) => (await builtIn()).release(folder),
  }
}
