import { readFileSync, statSync } from 'node:fs'
import { writeFileSync } from 'atomically'
import { ZodError } from 'zod'
import { type Settings, settingsSchema } from '../../shared/contract/settings.ts'
import { fail, messageOf } from '../../shared/errors.ts'
import type { Core } from '../core/core.ts'
import { decodeText } from '../text/decode.ts'
import { problemsOf } from '../text/schema-problems.ts'

export interface SettingsStore {
  /** What `settings.json` holds now, whoever wrote it. */
  get(): Settings
  update(change: (settings: Settings) => Partial<Settings>): Settings
}

export function createSettingsStore(core: Core): SettingsStore {
  const file = core.home.settings
  let cached: { stamp: string; settings: Settings } | undefined

  function get(): Settings {
    const stats = statSync(file, { throwIfNoEntry: false })
    const stamp = stats ? `${stats.ino}:${stats.mtimeMs}:${stats.size}` : 'missing'
    if (cached?.stamp !== stamp) cached = { stamp, settings: stats ? read(file) : settingsSchema.parse({}) }
    return cached.settings
  }

  function update(change: (settings: Settings) => Partial<Settings>): Settings {
    // The database's write lock keeps two processes from losing each other's change.
    const save = core.db.transaction(() => {
      const settings = settingsSchema.parse({ ...get(), ...change(get()) })
      writeFileSync(file, `${JSON.stringify(settings, null, 2)}\n`)
      return settings
    })
    const settings = save.immediate()
    core.events.emit('settings.changed', settings)
    return settings
  }

  return { get, update }
}

function read(file: string): Settings {
  try {
    return settingsSchema.parse(JSON.parse(decodeText(readFileSync(file), file)))
  } catch (error) {
    const cause = error instanceof ZodError ? problemsOf(error) : messageOf(error)
    throw fail('invalid', 'system.settingsDamaged', { file, cause })
  }
}
