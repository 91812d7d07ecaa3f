import { clipToTokens, estimateTokens } from '../../text/tokens.ts'

/** The share of a clipped tool result that is taken from its end, where errors and exit codes are. */
const TAIL_SHARE = 0.2

export function readOn(source: string | number, offset: number): string {
  return `To read on, call recall with ${JSON.stringify({ source: String(source), offset })}`
}

/** How many characters of `text` fit in `tokens`, or nothing if all do. */
export function clipPoint(text: string, tokens: number): number | undefined {
  const fits = text.length <= tokens * 4 && estimateTokens(text) <= tokens
  return fits ? undefined : clipToTokens(text, tokens).length
}

/** The stretch that `clipped` leaves out of a text of `total` characters. */
export function gapOf(total: number, length: number, withTail: boolean): { from: number; to: number } {
  const tailLength = withTail ? Math.floor(length * TAIL_SHARE) : 0
  return { from: length - tailLength, to: total - tailLength }
}

/** `text` cut to `length` characters, with a line that tells the model how to get the rest from `source`. */
export function clipped(text: string, length: number | undefined, source: string | number, withTail = false): string {
  if (length === undefined || text.length <= length) return text
  const { from, to } = gapOf(text.length, length, withTail)
  const head = text.slice(0, from).replace(/[\uD800-\uDBFF]$/, '')
  const tail = text.slice(to).replace(/^[\uDC00-\uDFFF]/, '')
  const missing = text.length - head.length - tail.length
  return `${head}\n[${missing} characters left out. ${readOn(source, head.length)}]${tail && `\n${tail}`}`
}
