import { type CellObject, SSF } from '@e965/xlsx'
import { decodeHTML } from 'entities'
import { tryOr } from '../../shared/errors.ts'

/** Excel shows these in each reader's own order of day and month. */
const LOCAL_DATE = /^m\/d\/yy( h:mm)?$/
/** Picks the script of digits and names. The parser takes its `$` for a currency sign. */
const LANGUAGE = /\[(\$-[\w-]+|DBNum\d)\]/gi
/** Excel takes a sign such as ¥ or 元 without quotes, but the parser does not. Other parts are matched to skip them. */
const BARE_SIGN = /"[^"]*"|[\\_*].|\[[^\]]*\]|(\P{ASCII}+)/gu
/** Formats 55 and 56 are a time in Chinese Excel and a date in Japanese. The parser has this for 56, and a date for 55. */
const EAST_ASIAN_BUILT_IN = /^"上午\/下午 "hh/
/** The day of the week in East Asian Excel, which the parser does not know. Other parts are matched to skip them. */
const WEEKDAY = /"[^"]*"|[\\_*].|\[[^\]]*\]|(a{3,4})/gi
/** Excel keeps this many digits; the rest is noise from binary fractions. */
const PRECISION = 15
/** A larger value that is shown as a clock time is a date, not a length of time. */
const MAX_DURATION_DAYS = 1000

export interface Book {
  date1904: boolean
  /** Its writer left the formulas for Excel to calculate. */
  isUncalculated: boolean
}

/** What Excel shows in a cell. Where that hides digits or a part of a date, the whole value follows in brackets. */
export function cellText(cell: CellObject, { date1904, isUncalculated }: Book): string {
  // A program that writes a formula stores either no result, or a 0 in its place.
  const isPlaceholder = isUncalculated && cell.f && cell.v === 0
  if (cell.t === 'z' || cell.v === undefined || isPlaceholder) return cell.f ? `=${cell.f} [not calculated]` : ''
  if (cell.t === 'n') return numberText(cell, Number(cell.v), date1904)
  if (cell.t !== 's') return cell.w ?? '#ERROR'
  if (!cell.h || !/<(s|sup|sub)>/.test(cell.h)) return String(cell.v)
  const marked = cell.h.replaceAll(/<\/?s>/g, '~~').replaceAll('<br/>', '\n')
  return decodeHTML(marked.replaceAll(/<\/?(span|b|i|u)\b[^<>]*>/g, ''))
}

function numberText({ w, z }: CellObject, value: number, date1904: boolean): string {
  // The parser shows an East Asian built-in date or time without naming its format.
  const given = String(z ?? (w?.includes('/') ? 'm/d/yy' : w?.includes(':') ? 'h:mm:ss' : 'General'))
  const plain = EAST_ASIAN_BUILT_IN.test(given) ? 'm/d/yy' : given.replaceAll(LANGUAGE, '')
  const format = plain.replaceAll(WEEKDAY, (part, code?: string) =>
    code ? `"${weekdayOf(value, date1904, given, code)}"` : part,
  )
  const exact = String(Number.isInteger(value) ? value : Number(value.toPrecision(PRECISION)))
  // As shown, a barcode would be 4.00638E+12.
  if (/^(General|@)$/i.test(format)) return exact
  const bare = format.replaceAll(/"[^"]*"|\\.|\[[^\]]*\]/g, '')
  const hasWeekday = format !== plain
  if (hasWeekday || SSF.is_date(format)) {
    if (LOCAL_DATE.test(format) && value > 0 && value < 1) return SSF.format('hh:mm:ss', value)
    const shown = (hasWeekday ? formatted(format, value, date1904) : w)?.trim()
    // A clock time hides whole days, if the value has any.
    const isTime = /\[[hms]+\]/i.test(format) || (value < 1 && !/[dy]|mmm/i.test(bare) && /[hs]/i.test(bare))
    // The parser shows nothing for a negative time, such as a shortfall of hours.
    if (isTime) return shown || `${value < 0 ? '-' : ''}${SSF.format('[h]:mm:ss', Math.abs(value))}`
    const isHours = !hasWeekday && value < MAX_DURATION_DAYS && !/[dy]|mmm/i.test(bare)
    const iso: string = (isHours ? SSF.format('[h]:mm:ss', value) : isoDate(value, date1904)) || exact
    if (!shown || LOCAL_DATE.test(format)) return iso
    return shown.startsWith(iso) ? shown : `${shown} [${iso}]`
  }
  const shown = ((format === given ? w : undefined) ?? formatted(format, value))?.trim()
  if (shown === undefined) return exact
  // A comma after the last digit shows the value in thousands, so 5,000,000 would pass for 5,000.
  const isScaled = value !== 0 && /[0#?],+(?![,0#?])/.test(bare)
  const digits = exact
    .replace(/e.*/, '')
    .replaceAll(/\D/g, '')
    .replaceAll(/^0+|0+$/g, '')
  const isWhole = shown.replaceAll(/\D/g, '').includes(digits) && (value >= 0 || /[-−(]/.test(shown))
  if (shown && isWhole && !isScaled) return shown
  // Excel rounds a half away from zero. The parser rounds 1.005 down, as its binary fraction is a little less.
  const rounded = (digits.endsWith('5') && formatted(format, value * (1 + 4 * Number.EPSILON))) || shown
  return `${rounded.trim()} [${exact}]`.trim()
}

function formatted(format: string, value: number, date1904 = false): string | undefined {
  const withQuotes = format.replaceAll(BARE_SIGN, (part, sign) => (sign ? `"${sign}"` : part))
  return tryOr(() => SSF.format(withQuotes, value, { date1904 }), undefined)
}

/** `aaa` is 三, and `aaaa` 星期三, unless the format names Japanese or Korean. */
function weekdayOf(serial: number, date1904: boolean, format: string, code: string): string {
  const day = (Math.floor(Math.abs(serial)) + (date1904 ? 5 : 6)) % 7
  const [days, long] = /\[\$-(\w*411|ja\b)/i.test(format)
    ? ['日月火水木金土', '_曜日']
    : /\[\$-(\w*412|ko\b)/i.test(format)
      ? ['일월화수목금토', '_요일']
      : ['日一二三四五六', '星期_']
  return (code.length === 4 ? long : '_').replace('_', days.charAt(day))
}

function isoDate(serial: number, date1904: boolean): string {
  const text: string = SSF.format('yyyy-mm-dd hh:mm:ss', serial, { date1904 })
  return text.replace(/( 00:00)?:00$/, '')
}
