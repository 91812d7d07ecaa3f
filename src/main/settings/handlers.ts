import type { Handlers } from '../../shared/contract/method.ts'
import { settingsMethods } from '../../shared/contract/settings.ts'
import type { SettingsDeps } from './deps.ts'
import { isSignInName } from './sign-in-names.ts'

export const methods = settingsMethods

export function createHandlers(deps: SettingsDeps): Handlers<typeof methods> {
  return {
    get: () => deps.settings.get(),
    update: (changes) => deps.settings.update(() => changes),
    secrets: () => ({
      storage: deps.secrets.storage(),
      unencrypted: deps.secrets.countUnencrypted(),
      file: deps.home.secrets,
      names: deps.secrets.names().filter((name) => !isSignInName(name)),
    }),
    setSecret: ({ name, value }) => deps.secrets.set(name, value),
    deleteSecret: ({ name }) => deps.secrets.delete(name),
  }
}
