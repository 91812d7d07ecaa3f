import { endOfScannedPages } from '../../documents/scanned-pages.ts'

const MAX_READ_LINES = 2000
const MAX_READ_BYTES = 50_000

/** Lines and columns count from 1. */
export interface Range {
  offset?: number
  limit?: number
  column?: number
}

export interface Lines {
  text: string
  first: number
  /** The last line that is shown to its end. */
  last: number
  isEnd: boolean
}

/** As much of `range` as one read holds, and how to go on. */
export function linesOf(text: string, { offset, limit = MAX_READ_LINES, column }: Range, name: string): Lines {
  if (!text) return { text: '(empty file)', first: 1, last: 0, isEnd: true }
  const endOfLine = (start: number): number => text.indexOf('\n', start) + 1 || text.length
  const first = offset || 1
  let lineStart = 0
  let line = 1
  for (; line < first && lineStart < text.length; line++) lineStart = endOfLine(lineStart)
  if (lineStart === text.length) throw new Error(`${name} has only ${line - 1} lines.`)
  const length = endOfLine(lineStart) - lineStart
  const start = lineStart + (column || 1) - 1
  if (start >= lineStart + length) throw new Error(`Line ${first} has only ${length} characters.`)

  const { read } = new TextEncoder().encodeInto(
    text.slice(start, start + MAX_READ_BYTES + 1),
    new Uint8Array(MAX_READ_BYTES),
  )
  const most = start + endOfScannedPages(text.slice(start, start + read))
  let end = start
  const stop = first + Math.min(limit, MAX_READ_LINES)
  for (; line < stop && end < text.length && endOfLine(end) <= most; line++) end = endOfLine(end)
  if (end === start) {
    const more = `[Line ${first} has ${length} characters. There is more from offset ${first}, column ${most - lineStart + 1}.]`
    return { text: `${text.slice(start, most).toWellFormed()}\n${more}`, first, last: first - 1, isEnd: false }
  }
  const isEnd = end === text.length
  const more = isEnd ? '' : `[Lines ${first}-${line - 1}. There is more from offset ${line}.]`
  return { text: text.slice(start, end).replaceAll('\r\n', '\n').toWellFormed() + more, first, last: line - 1, isEnd }
}
