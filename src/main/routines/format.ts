import { isAbsolute } from 'node:path'
import { z } from 'zod'
import { TOOL_GROUPS, type ToolGroup } from '../../shared/contract/tools.ts'
import { fail, messageOf } from '../../shared/errors.ts'
import { phrase } from '../../shared/i18n/phrase.ts'
import type { Validator } from '../agents/deps.ts'
import { parseFile } from '../agents/formats/parse.ts'
import { assertNotCutByComment, parseAsText } from '../agents/formats/yaml.ts'
import { routineNameOf } from '../agents/paths.ts'
import { expandHome } from '../base/paths.ts'
import { DEFAULT_STEPS, DEFAULT_TOKENS, MAX_STEPS, MAX_TEXT_CHARS, MAX_TOKENS } from './limits.ts'
import { cronOf, cronTimes, type NextTime } from './timing.ts'
import { isZone, timesOfReading } from './zones.ts'

/** `routines/<name>.yaml`. */
export interface RoutineFile {
  prompt?: string
  remind?: string
  schedule?: string
  /** ISO 8601, with or without an offset. */
  at?: string
  timezone?: string
  folder?: string
  allow?: ToolGroup[]
  /** What `files` covers besides the folder. */
  paths?: string[]
  max_steps?: number
  max_tokens?: number
}

const text = z.string().trim().min(1).max(MAX_TEXT_CHARS)
const countUpTo = (max: number) => z.coerce.number().int().min(1).max(max).optional()
const wholePath = text.refine((path) => isAbsolute(expandHome(path, '/')), 'must be a whole path, or start with ~/')
const FOR_PROMPTS = ['folder', 'allow', 'paths', 'max_steps', 'max_tokens'] as const

const schedule = text.superRefine((given, context) => {
  const problem = problemWithSchedule(given)
  if (problem) context.addIssue(problem)
})

const at = text
  .transform((given) =>
    given
      .replace(/^(\S{10})[ T](\d:)/, '$1T0$2')
      .replace(' ', 'T')
      .replace(/(T\d\d:\d\d)(?!:)/, '$1:00'),
  )
  .pipe(z.iso.datetime({ local: true, offset: true, error: 'must be a date and a time, such as 2030-05-17 15:00' }))

// A misspelt key is an error, since a routine that ignored it would run otherwise than its owner read.
const routineSchema = z
  .strictObject({
    prompt: text.optional(),
    remind: text.optional(),
    schedule: schedule.optional(),
    at: at.optional(),
    timezone: text.refine(isZone, 'must be a name such as Europe/Berlin or Asia/Shanghai').optional(),
    folder: wholePath.optional(),
    allow: z
      .preprocess(
        (value) => (typeof value === 'string' ? value.split(/[\s,]+/).filter(Boolean) : value),
        z.array(z.enum(TOOL_GROUPS)),
      )
      .optional(),
    paths: z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(wholePath)).optional(),
    max_steps: countUpTo(MAX_STEPS),
    max_tokens: countUpTo(MAX_TOKENS),
  })
  .refine((file) => !file.prompt !== !file.remind, 'needs either prompt or remind, and not both')
  .refine((file) => !file.schedule !== !file.at, 'needs either schedule or at, and not both')
  .refine(
    (file) => !file.remind || FOR_PROMPTS.every((key) => !file[key]),
    `a reminder runs no model, so it takes none of ${FOR_PROMPTS.join(', ')}`,
  )
  .refine((file) => !file.paths?.length || file.allow?.includes('files'), 'paths needs files in allow')

function problemWithSchedule(given: string): string | undefined {
  const form = 'must be cron with five fields (minute, hour, day, month, weekday), such as "0 8 * * 1-5"'
  // The library would take a date, too.
  if (!/^(@[a-z]+|[^\s:]+(\s+[^\s:]+){4})$/i.test(given)) return form
  try {
    return cronOf(given).nextRun() ? undefined : 'names a day that never comes'
  } catch (error) {
    return `${form}: ${messageOf(error).replace('CronPattern: ', '')}`
  }
}

export function parseRoutine(written: string, file: string): RoutineFile {
  // Bare, a cron expression that starts with * or @ is not YAML, though it is what people write.
  const yaml = written.replace(/^(schedule:[ \t]+)([*@][^'\r\n]*?)([ \t]+#.*|[ \t]*)$/m, "$1'$2'$3")
  assertNotCutByComment(yaml, file)
  return parseFile(file, () => routineSchema.parse(parseAsText(yaml) ?? {}))
}

export function timeOf(at: string, zone: string): number {
  return /(Z|[+-]\d\d:\d\d)$/.test(at) ? Date.parse(at) : timesOfReading(zone, Date.parse(`${at}Z`))[0]
}

export function timesOf({ schedule, at = '' }: RoutineFile, zone: string): NextTime {
  if (schedule) return cronTimes(schedule, zone)
  const time = timeOf(at, zone)
  return (after) => (time > after ? time : undefined)
}

export const limitsOf = (file: RoutineFile): { maxSteps: number; maxTokens: number } => ({
  maxSteps: file.max_steps ?? DEFAULT_STEPS,
  maxTokens: file.max_tokens ?? DEFAULT_TOKENS,
})

export const routineValidator: Validator = {
  // Also what looks like a routine and would never run.
  matches: (path) => /^routines\/.*\.ya?ml$/i.test(path),
  validate(yaml, path) {
    if (!routineNameOf(path)) throw fail('invalid', 'routines.errors.badPath', { path })
    parseRoutine(yaml, path)
  },
  rate(yaml, path) {
    const name = routineNameOf(path) ?? path
    if (yaml === undefined) return { risk: 'low', reason: phrase('routines.reasons.removed', { name }) }
    return parseRoutine(yaml, path).remind
      ? { risk: 'low', reason: phrase('routines.reasons.reminder', { name }) }
      : { risk: 'high', reason: phrase('routines.reasons.prompt', { name }) }
  },
}
