import { rm } from 'node:fs/promises'
import { localModelMethods } from '../../../shared/contract/local-models.ts'
import type { Handlers } from '../../../shared/contract/method.ts'
import { BUILT_IN_PROVIDER } from '../../../shared/contract/names.ts'
import type { LocalModelSettings } from '../../../shared/contract/settings.ts'
import { fail } from '../../../shared/errors.ts'
import type { ModelsDeps } from '../deps.ts'
import { createDownloads } from './downloads.ts'
import { hubAddress } from './hub.ts'
import { totalMemory } from './memory.ts'
import { describeFile, describeStored, localModels } from './overview.ts'
import { findStored, fullPath } from './store.ts'

export const methods = localModelMethods

export function createHandlers(deps: ModelsDeps): Handlers<typeof methods> {
  const { settings, env, home } = deps
  const downloads = createDownloads(deps)
  const ownFiles = (): string[] => settings.get().localModels?.files ?? []

  function configure(changes: LocalModelSettings): void {
    settings.update(({ localModels: saved }) => ({ localModels: { ...saved, ...changes } }))
    deps.events.emit('localModels.changed', undefined)
  }

  /** Another model that is ready takes its place. */
  function dropDefault(name: string): void {
    const other = localModels(deps).find((model) => model.state === 'ready' && model.name !== name)
    const next = other && { provider: BUILT_IN_PROVIDER, model: other.name }
    settings.update(({ defaultModel }) => ({
      defaultModel: defaultModel?.provider === BUILT_IN_PROVIDER && defaultModel.model === name ? next : defaultModel,
    }))
  }

  return {
    list: () => ({
      models: localModels(deps).map((model) =>
        downloads.isRunning(model.name) ? { ...model, state: 'downloading' } : model,
      ),
      memoryBytes: totalMemory(),
      folder: home.models,
      hub: hubAddress(deps),
      hubFromEnvironment: Boolean(env.HF_ENDPOINT),
      useGpu: settings.get().localModels?.useGpu ?? true,
    }),
    async download({ name }) {
      const model = await downloads.start(name)
      if (!model) return undefined
      // The update also tells every list of models to look again.
      settings.update(({ defaultModel }) => ({
        defaultModel: defaultModel ?? { provider: BUILT_IN_PROVIDER, model: model.name },
      }))
      return describeStored(model)
    },
    pause: ({ name }) => downloads.pause(name),
    async addFile({ path }) {
      const file = fullPath(deps, path)
      // Reads the header, and so refuses what is not a model.
      await deps.models.get({ provider: BUILT_IN_PROVIDER, model: file })
      configure({ files: [...new Set([...ownFiles(), file])] })
      return describeFile(file)
    },
    async remove({ name }) {
      const file = fullPath(deps, name)
      if (ownFiles().includes(file)) {
        dropDefault(file)
        configure({ files: ownFiles().filter((each) => each !== file) })
        return describeFile(file)
      }
      const stored = findStored(deps, name)
      if (!stored) throw fail('not-found', 'localModels.errors.notHere', { name })
      await downloads.pause(stored.name)
      await deps.models.unload(stored.folder)
      const removed = describeStored(stored)
      await rm(stored.folder, { recursive: true, force: true })
      dropDefault(stored.name)
      deps.events.emit('localModels.changed', undefined)
      return removed
    },
    configure: ({ hub, useGpu }) => configure({ ...(hub && { hub }), ...(useGpu !== undefined && { useGpu }) }),
  }
}
