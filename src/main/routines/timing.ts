import { Cron } from 'croner'
import { offsetsAround, timesOfReading } from './zones.ts'

/** The first time after a given one, if there is any. */
export type NextTime = (after: number) => number | undefined

const HOUR_MS = 3_600_000
/** Looking back over short spans first keeps a minutely routine from walking through a year. */
const LOOK_BACKS_MS = [HOUR_MS, 24 * HOUR_MS, 32 * 24 * HOUR_MS, Infinity]

/**
 * The library only matches clock readings. Given a zone, it answers with a time in the past during a repeated hour, and
 * loses the day's run just after a skipped one.
 */
export const cronOf = (schedule: string): Cron => new Cron(schedule, { utcOffset: 0, mode: '5-part' })

/** A routine for certain hours runs once when the clocks repeat its time. One for every hour keeps its pace. */
export function cronTimes(schedule: string, zone: string): NextTime {
  const cron = cronOf(schedule)
  const isHourly = /^(\S+\s+\*(\/1)?\s|@hourly)/i.test(schedule)
  return (after) => {
    let best = Infinity
    // Around a change of the clocks, a later reading can come at an earlier time.
    let reading = cron.nextRun(new Date(after + Math.min(...offsetsAround(zone, after))))
    while (reading) {
      const times = timesOfReading(zone, reading.getTime()).slice(0, isHourly ? 2 : 1)
      best = Math.min(best, ...times.filter((time) => time > after))
      if (best <= reading.getTime() - Math.max(...offsetsAround(zone, reading.getTime()))) break
      reading = cron.nextRun(reading)
    }
    return best === Infinity ? undefined : best
  }
}

export function nextTimes(next: NextTime, after: number, count: number): number[] {
  const time = count > 0 ? next(after) : undefined
  return time === undefined ? [] : [time, ...nextTimes(next, time, count - 1)]
}

/** The last of the times after `after` that have come by `now`. */
export function latestTime(next: NextTime, after: number, now: number): number | undefined {
  let latest: number | undefined
  for (const span of LOOK_BACKS_MS) {
    for (let time = next(Math.max(after, now - span)); time !== undefined && time <= now; time = next(time))
      latest = time
    if (latest !== undefined) break
  }
  return latest
}
