import { stringify } from 'yaml'
import { fail } from '../../../shared/errors.ts'
import type { Caution } from './collector.ts'

/** Another program's scheduled job. */
export interface Job {
  name: string
  prompt?: string
  remind?: string
  timezone?: string
  caution?: Caution
  when:
    | { cron: string; secondsField: 'first' | 'last' }
    /** `from` is a time at which it ran or will run. */
    | { everySeconds: number; from?: number }
    | { at: string }
    | { rrule: string }
    | undefined
}

const WEEKDAYS = ['SU', 'MO', 'TU', 'WE', 'TH', 'FR', 'SA']
const [HOUR, DAY, WEEK] = [60, 24 * 60, 7 * 24 * 60]
const RRULE_KEYS = ['FREQ', 'INTERVAL', 'BYMINUTE', 'BYHOUR', 'BYDAY', 'BYMONTHDAY', 'WKST']

/** The job as a routine's file. Throws for one that no routine could run at the same times. */
export function routineText({ prompt, remind, timezone: zone, when }: Job): string {
  if (!prompt?.trim() && !remind?.trim()) throw fail('invalid', 'importing.left.noPrompt')
  const timezone = zone || undefined
  const what = prompt?.trim() ? { prompt: prompt.trim() } : { remind: remind?.trim() }
  if (when && 'at' in when) {
    if (Date.parse(when.at) < Date.now()) throw fail('invalid', 'importing.left.past')
    return stringify({ ...what, at: when.at.replace(/\.\d+/, ''), timezone })
  }
  const schedule = when && cronOf(when, timezone)
  if (!schedule) throw fail('invalid', 'importing.left.timing')
  return stringify({ ...what, schedule, timezone })
}

function cronOf(when: Exclude<Job['when'], { at: string } | undefined>, zone: string | undefined): string | undefined {
  if ('rrule' in when) return cronOfRule(when.rrule)
  if ('everySeconds' in when) return cronOfInterval(when.everySeconds / 60, when.from, zone)
  const fields = when.cron.trim().split(/\s+/)
  const seconds = fields.length === 6 ? (when.secondsField === 'first' ? fields.shift() : fields.pop()) : '0'
  return /^\d+$/.test(seconds ?? '') ? fields.join(' ') : undefined
}

function cronOfInterval(minutes: number, from: number | undefined, timeZone?: string): string | undefined {
  if (!Number.isInteger(minutes) || minutes < 1) return undefined
  if (minutes < HOUR) return HOUR % minutes === 0 ? `*/${minutes} * * * *` : undefined
  if (minutes < DAY) return minutes % HOUR === 0 && DAY % minutes === 0 ? `0 */${minutes / HOUR} * * *` : undefined
  if (!from || ![DAY, WEEK].includes(minutes)) return undefined
  const clock = new Date(new Date(from).toLocaleString('sv', { timeZone }).replace(' ', 'T').concat('Z'))
  return `${clock.getUTCMinutes()} ${clock.getUTCHours()} * * ${minutes === WEEK ? clock.getUTCDay() : '*'}`
}

/** The rules of RFC 5545 that cron can say too. */
function cronOfRule(rrule: string): string | undefined {
  const text = rrule.toUpperCase().replace(/^[^]*RRULE:/, '')
  const rule = Object.fromEntries(
    text
      .trim()
      .split(';')
      .map((part) => part.split('=') as [string, string]),
  )
  const { FREQ, INTERVAL = '1', BYMINUTE, BYHOUR, BYDAY, BYMONTHDAY } = rule
  const days = BYDAY?.split(',').map((day) => WEEKDAYS.indexOf(day))
  if (Object.keys(rule).some((key) => !RRULE_KEYS.includes(key)) || days?.includes(-1) || (BYDAY && BYMONTHDAY))
    return undefined
  const dates = `${BYMONTHDAY ?? '*'} * ${days?.join(',') ?? '*'}`
  if (FREQ === 'MINUTELY' || FREQ === 'HOURLY') {
    const [minute, hour] =
      cronOfInterval(Number(INTERVAL) * (FREQ === 'HOURLY' ? HOUR : 1), undefined)?.split(' ') ?? []
    return minute && `${BYMINUTE ?? minute} ${BYHOUR ?? hour} ${dates}`
  }
  const namesDays = FREQ === 'DAILY' || (FREQ === 'WEEKLY' && BYDAY) || (FREQ === 'MONTHLY' && BYMONTHDAY)
  return namesDays && BYHOUR && INTERVAL === '1' ? `${BYMINUTE ?? 0} ${BYHOUR} ${dates}` : undefined
}
