import type { RefinementCtx } from 'zod'
import { type Settings, settingsSchema } from '../../shared/contract/settings.ts'
import type { Core } from '../core/core.ts'
import { type JsonFile, openJsonFile } from './json-file.ts'

export type SettingsStore = JsonFile<Settings>

const plain = (key: string): string => key.toLowerCase().replace(/[\s_-]/g, '')

/** Unknown keys are kept for newer releases, but `Theme` or `step_limit` would be ignored in silence. */
function refuseNearMisses(settings: Settings, context: RefinementCtx): void {
  const known = Object.keys(settingsSchema.shape)
  for (const key of Object.keys(settings)) {
    const meant = known.find((name) => name !== key && plain(name) === plain(key))
    if (meant) context.addIssue({ code: 'custom', path: [key], message: `Write it as “${meant}”` })
  }
}

export function createSettingsStore(core: Core): SettingsStore {
  const file = openJsonFile(core, core.home.settings, settingsSchema.superRefine(refuseNearMisses))
  return {
    get: file.get,
    update(change) {
      const settings = file.update(change)
      core.events.emit('settings.changed', settings)
      return settings
    },
  }
}
