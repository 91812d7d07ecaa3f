import { tryOr } from '../../shared/errors.ts'

const DAY_MS = 86_400_000

const formats = new Map<string, Intl.DateTimeFormat>()
const dailyOffsets = new Map<string, number>()

function formatIn(timeZone: string): Intl.DateTimeFormat {
  const format = formats.get(timeZone) ?? new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' })
  formats.set(timeZone, format)
  return format
}

export function isZone(name: string): boolean {
  return tryOr(() => Boolean(formatIn(name)), false)
}

/** With a `TZ` that it does not know, the runtime names no usable zone and keeps UTC. */
export function localZone(): string {
  const name: string | undefined = new Intl.DateTimeFormat().resolvedOptions().timeZone
  return name && isZone(name) ? name : 'UTC'
}

/** How far the zone's clocks are ahead of UTC at that time, in milliseconds. */
function offsetAt(zone: string, time: number): number {
  const [, sign = '+', hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(formatIn(zone).format(time)) ?? []
  return (sign === '+' ? 60_000 : -60_000) * (Number(hours) * 60 + Number(minutes))
}

/** Asking the runtime is most of the cost of finding a routine's next time. */
function offsetOnDay(zone: string, day: number): number {
  const key = `${zone} ${day}`
  const offset = dailyOffsets.get(key) ?? offsetAt(zone, day * DAY_MS)
  dailyOffsets.set(key, offset)
  return offset
}

/** The offsets a day or two before and after, which differ only around a change of the clocks. */
export function offsetsAround(zone: string, time: number): [before: number, after: number] {
  const day = Math.floor(time / DAY_MS)
  return [offsetOnDay(zone, day - 1), offsetOnDay(zone, day + 2)]
}

/**
 * When the zone's clocks show a reading, which is given as if it were UTC. A reading that they repeat has two times,
 * the earlier first. One that they skip has the time at which they would have shown it.
 */
export function timesOfReading(zone: string, reading: number): [number, ...number[]] {
  const [before, after] = offsetsAround(zone, reading)
  if (before === after) return [reading - before]
  const [first = reading - before, ...second] = [reading - before, reading - after].filter(
    (time) => time + offsetAt(zone, time) === reading,
  )
  return [first, ...second]
}
