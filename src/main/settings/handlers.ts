import type { Handlers } from '../../shared/contract/method.ts'
import { settingsMethods } from '../../shared/contract/settings.ts'
import type { Core } from '../core/core.ts'

export const methods = settingsMethods

export function createHandlers(core: Core): Handlers<typeof methods> {
  return {
    get: () => core.settings.get(),
    update: (changes) => core.settings.update(() => changes),
    secrets: () => ({ storage: core.secrets.storage, file: core.home.secrets, names: core.secrets.names() }),
    setSecret: ({ name, value }) => core.secrets.set(name, value),
    deleteSecret: ({ name }) => core.secrets.delete(name),
  }
}
