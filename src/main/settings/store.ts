import { type Settings, settingsSchema } from '../../shared/contract/settings.ts'
import type { Core } from '../core/core.ts'
import { type JsonFile, openJsonFile } from './json-file.ts'

export type SettingsStore = JsonFile<Settings>

export function createSettingsStore(core: Core): SettingsStore {
  const file = openJsonFile(core, core.home.settings, settingsSchema)
  return {
    get: file.get,
    update(change) {
      const settings = file.update(change)
      core.events.emit('settings.changed', settings)
      return settings
    },
  }
}
