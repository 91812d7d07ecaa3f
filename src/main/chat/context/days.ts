/** Local days begin on a quarter of an hour everywhere. */
const QUARTER_MS = 15 * 60_000

/** Gives the local day of a time, as 2027-01-31. A long chat asks for thousands, in order, so the last is kept. */
export function createCalendar(): (time: number) => string {
  let last = { quarter: Number.NaN, day: '' }
  return (time) => {
    const quarter = Math.floor(time / QUARTER_MS)
    if (quarter !== last.quarter) {
      last = { quarter, day: new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10) }
    }
    return last.day
  }
}
