import { fail } from '../../../shared/errors.ts'

const RANGES = {
  PRENTICE_LOCAL_THREADS: { min: 1, max: 512, whole: true },
  PRENTICE_LOCAL_TEMPERATURE: { min: 0, max: 2, whole: false },
  PRENTICE_LOCAL_IDLE_SECONDS: { min: 0, max: 604_800, whole: false },
}

/** One of the engine's environment variables, if it is set. */
export function numberFrom(env: NodeJS.ProcessEnv, name: keyof typeof RANGES): number | undefined {
  const text = env[name]?.trim()
  if (!text) return undefined
  const [value, { min, max, whole }] = [Number(text), RANGES[name]]
  if (value >= min && value <= max && (!whole || Number.isInteger(value))) return value
  throw fail('invalid', 'localModels.errors.badNumber', { name, min, max, value: text })
}
