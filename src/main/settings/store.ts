import type { RefinementCtx } from 'zod'
import { providerSchema, type Settings, settingsSchema } from '../../shared/contract/settings.ts'
import type { SettingsDeps } from './deps.ts'
import { type JsonFile, openJsonFile } from './json-file.ts'

export type SettingsStore = JsonFile<Settings>

const plain = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, '')

/**
 * Unknown keys are kept for newer releases, but two kinds are refused: a misspelt setting such as `step_limit`, which
 * would be ignored in silence, and a key such as `apiKey`, which would end up in backups.
 */
function refuseStrayKeys(settings: Settings, context: RefinementCtx): void {
  function check(written: object, shape: object, at: (string | number)[]): void {
    for (const key of Object.keys(written)) {
      const refuse = (message: string): void => context.addIssue({ code: 'custom', path: [...at, key], message })
      const meant = Object.keys(shape).find((name) => name !== key && plain(name) === plain(key))
      if (meant) refuse(`Write it as “${meant}”`)
      if (/^(api)?key$/.test(plain(key))) refuse('Keys are not kept in this file; enter it in Settings')
    }
  }
  check(settings, settingsSchema.shape, [])
  settings.providers.forEach((provider, index) => check(provider, providerSchema.shape, ['providers', index]))
}

export function createSettingsStore(deps: SettingsDeps): SettingsStore {
  const file = openJsonFile(deps, deps.home.settings, settingsSchema.superRefine(refuseStrayKeys))
  return {
    get: file.get,
    update(change) {
      const settings = file.update(change)
      deps.events.emit('settings.changed', settings)
      return settings
    },
  }
}
