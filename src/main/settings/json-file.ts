import { readFileSync, statSync } from 'node:fs'
import { writeFileSync } from 'atomically'
import { type z, ZodError } from 'zod'
import { fail, messageOf } from '../../shared/errors.ts'
import { decodeText } from '../text/decode.ts'
import { problemsOf } from '../text/schema-problems.ts'
import type { SettingsDeps } from './deps.ts'

export interface JsonFile<Value> {
  /** What the file holds now, whoever wrote it. A damaged file is reported and never replaced. */
  get(): Value
  update(change: (value: Value) => Partial<Value>): Value
}

/** A small file that only the user can read, shared by every process that uses this home. */
export function openJsonFile<Value extends object>(
  deps: SettingsDeps,
  file: string,
  schema: z.ZodType<Value>,
): JsonFile<Value> {
  let cached: { stamp: string; value: Value } | undefined

  function read(): Value {
    const text = decodeText(readFileSync(file), file)
    try {
      return schema.parse(JSON.parse(text))
    } catch (error) {
      // A syntax error can quote the file, which may hold keys.
      const cause = error instanceof ZodError ? problemsOf(error) : messageOf(error).replace(/, (\.\.\.)?".*/s, '')
      throw fail('invalid', 'system.settingsDamaged', { file, cause })
    }
  }

  function get(): Value {
    const stats = statSync(file, { throwIfNoEntry: false })
    const stamp = stats ? `${stats.ino}:${stats.mtimeMs}:${stats.size}` : 'missing'
    if (cached?.stamp !== stamp) cached = { stamp, value: stats ? read() : schema.parse({}) }
    return cached.value
  }

  function update(change: (value: Value) => Partial<Value>): Value {
    // The database's write lock keeps two processes from losing each other's change.
    const save = deps.db.transaction(() => {
      cached = undefined
      const value = schema.parse({ ...get(), ...change(get()) })
      writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 })
      cached = undefined
      return value
    })
    return save.immediate()
  }

  return { get, update }
}
