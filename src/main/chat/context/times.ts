import type { TimeZone } from '../../storage/stored-message.ts'

const UTC: TimeZone = { name: 'UTC', offset: 0 }
const WEEKDAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat']

export function localZone(time: number = Date.now()): TimeZone {
  // A system whose zone is unknown has an offset, but no name for it.
  const name: string | undefined = new Intl.DateTimeFormat().resolvedOptions().timeZone
  return { name: name ?? '', offset: 0 - new Date(time).getTimezoneOffset() }
}

/** As "Mon 2027-01-04 16:55 +01:00 Europe/Berlin". It reads no clock and no setting, so a request can be built again. */
export function timeText(time: number, { name, offset }: TimeZone = UTC): string {
  const local = new Date(time + offset * 60_000)
  const ahead = (offset < 0 ? '-' : '+') + new Date(Math.abs(offset) * 60_000).toISOString().slice(11, 16)
  return `${WEEKDAYS[local.getUTCDay()]} ${local.toISOString().slice(0, 16).replace('T', ' ')} ${ahead} ${name}`.trim()
}

/** Ends each of the user's messages in a request. */
export function timeStamp(time: number, zone?: TimeZone): string {
  return `[Sent ${timeText(time, zone)}]`
}

/** Small models take the stamp for a part of every message, and open or close their own with one. */
export function withoutTimeStamp(reply: string): string {
  return reply.replace(/^\[Sent \w{3} \d{4}-[^\]\n]*\]\s*|\n\n\[Sent \w{3} \d{4}-[^\]\n]*\]$/g, '')
}

/** A time as it is where the user is now. */
export function localTimeText(time: number): string {
  return timeText(time, localZone(time))
}
