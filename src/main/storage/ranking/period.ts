import type { ParsedComponents } from 'chrono-node'
import { isUnspaced } from '../../text/words.ts'

/** From its first millisecond up to, but without, `to`. */
export interface Period {
  from: number
  to: number
}

export const DAY_MS: number = 24 * 60 * 60 * 1000
/** The date parser takes a while to load, and most questions name no time. */
const MAY_NAME_TIME =
  /\d|day|week|month|year|night|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)|[天日周月年晚期]/i

/** The days that a question names, as in "yesterday", "in May 2023" or "上周五". */
export async function periodIn(question: string, now: Date = new Date()): Promise<Period | undefined> {
  if (!MAY_NAME_TIME.test(question)) return undefined
  const chrono = isUnspaced(question) ? await import('chrono-node/zh/hans') : await import('chrono-node/en')
  for (const { start, end, text } of chrono.parse(question, now)) {
    const [first, last] = [daysOf(start, text, now), daysOf(end ?? start, text, now)]
    if (first && last) return { from: first.from, to: last.to }
  }
  return undefined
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
  const isWeek = /\bweeks?\b/i.test(text)
  if (isWeek) return between(new Date(year, month, day - 6), new Date(year, month, day + 7))
  if (named.isCertain('day') || named.isCertain('weekday')) return between(date, new Date(year, month, day + 1))
  if (named.isCertain('month')) return between(new Date(year, month), new Date(year, month + 1))
  return named.isCertain('year') ? between(new Date(year, 0), new Date(year + 1, 0)) : undefined
}
