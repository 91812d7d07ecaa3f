import type { ParsedComponents } from 'chrono-node'
import { isUnspaced } from '../../text/words.ts'

/** From its first millisecond up to, but without, `to`. */
export interface Period {
  from: number
  to: number
}

export const DAY_MS: number = 24 * 60 * 60 * 1000
const LONGEST_RANGE_MS = 180 * DAY_MS
/** The date parser takes a while to load, and most questions name no time. */
const MAY_NAME_TIME =
  /\d|day|week|month|year|night|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(r?uary|ch|il|e|y|ust|t|(t?em|o)ber)?\b|[天日周月年晚期]/i

/** The Chinese parser knows days and months by name, but not these. */
const CHINESE_SPANS: [RegExp, string][] = [
  [/上个?(周|星期)(?![一二三四五六日天])/, 'last week'],
  [/上个?月(?![\d一二三四五六七八九十])/, 'last month'],
  [/去年(?![\d一二三四五六七八九十])/, 'last year'],
]

/** The days that a question names, as in "yesterday", "in May 2023" or "上周五". */
export async function periodIn(question: string, now: Date = new Date()): Promise<Period | undefined> {
  if (!MAY_NAME_TIME.test(question)) return undefined
  const spans = CHINESE_SPANS.filter(([pattern]) => pattern.test(question))
  if (spans.length > 0) return periodIn(spans.map(([, english]) => english).join(', '), now)
  const chrono = isUnspaced(question) ? await import('chrono-node/zh/hans') : await import('chrono-node/en')
  const periods = chrono
    .parse(question, now)
    .flatMap(({ start, end, text }) => [start, ...(end ? [end] : [])].map((named) => ({ named, text })))
    // In "11 May or 15 May 2023" the year stands only once, so a date that has one is the surer.
    .toSorted((a, b) => Number(b.named.isCertain('year')) - Number(a.named.isCertain('year')))
    .flatMap(({ named, text }) => daysOf(named, text, now) ?? [])
  const [surest] = periods
  if (!surest) return undefined
  const near = periods.filter(({ from }) => Math.abs(from - surest.from) < LONGEST_RANGE_MS)
  return { from: Math.min(...near.map(({ from }) => from)), to: Math.max(...near.map(({ to }) => to)) }
}

function daysOf(named: ParsedComponents, text: string, now: Date): Period | undefined {
  const date = named.date()
  date.setHours(0, 0, 0, 0)
  // A question about past chats means the last such day, where the parser takes the nearest.
  if (date > now && !named.isCertain('year')) {
    if (named.isCertain('month')) date.setFullYear(date.getFullYear() - 1)
    else date.setDate(date.getDate() - 7)
  }
  const [year, month, day] = [date.getFullYear(), date.getMonth(), date.getDate()]
  const between = (from: Date, to: Date): Period => ({ from: from.getTime(), to: to.getTime() })
  if (/\bweeks?\b/i.test(text)) return between(new Date(year, month, day - 6), new Date(year, month, day + 7))
  if (named.isCertain('day') || named.isCertain('weekday')) return between(date, new Date(year, month, day + 1))
  if (named.isCertain('month')) return between(new Date(year, month), new Date(year, month + 1))
  return named.isCertain('year') ? between(new Date(year, 0), new Date(year + 1, 0)) : undefined
}
