import Papa from 'papaparse'
import type { PreviewTable, PreviewText } from '../../shared/contract/previews.ts'
import type { Sheet } from '../documents/sheets.ts'

const MAX_ROWS = 10_000
const MAX_COLUMNS = 100
const MAX_CELLS = 100_000
/** In a tie the first wins, since a comma is also written inside numbers. */
const SEPARATORS = ['\t', ';', ',', '|']
const SAMPLE_ROWS = 50

/** As much of a table as the window takes in without a pause. */
function cutTable(table: PreviewTable, share = 1): PreviewTable {
  const columns = table.columns.slice(0, MAX_COLUMNS)
  const rowCount = Math.min(MAX_ROWS, Math.ceil((MAX_CELLS * share) / Math.max(1, columns.length)))
  return {
    name: table.name,
    hidden: table.hidden,
    columns,
    rows: table.rows.slice(0, rowCount).map((row) => ({ ...row, cells: row.cells.slice(0, MAX_COLUMNS) })),
    isCut: table.isCut || table.rows.length > rowCount || table.columns.length > MAX_COLUMNS,
  }
}

export function sheetTables(sheets: Sheet[]): PreviewTable[] {
  return sheets.map((sheet) => cutTable({ ...sheet, isCut: false }, 1 / sheets.length))
}

/** Every field stays text, so `02134` and `12,50` show as they were written. */
export function delimitedTable(name: string, { text, isCut }: PreviewText): PreviewTable {
  // Excel takes a first line such as `sep=;` as the separator's name, and does not show it.
  const [hint = '', named] = /^sep=([^"\r\n])\r?\n/i.exec(text) ?? []
  const { data } = Papa.parse<string[]>(text.slice(hint.length).replace(/\r?\n$/, ''), {
    delimiter: named ?? (/\.tsv$/i.test(name) ? '\t' : separatorOf(text)),
    preview: MAX_ROWS + 1,
  })
  // The last row of a text that was cut is only a part of one.
  if (isCut && data.length > 1 && data.length <= MAX_ROWS) data.pop()
  const width = data.reduce((widest, cells) => Math.max(widest, cells.length), 0)
  return cutTable({
    name,
    hidden: false,
    isCut,
    columns: Array.from({ length: Math.min(width, MAX_COLUMNS + 1) }, (_, index) => ({ name: columnLetters(index) })),
    rows: data.map((cells, index) => ({ number: index + 1, cells })),
  })
}

/** That which splits the most rows. The parser's own guess is thrown by a title, blank lines and decimal commas. */
function separatorOf(text: string): string {
  const rowsSplitBy = (delimiter: string): number =>
    Papa.parse<string[]>(text, { delimiter, preview: SAMPLE_ROWS }).data.filter((cells) => cells.length > 1).length
  const counts = SEPARATORS.map(rowsSplitBy)
  return SEPARATORS[counts.indexOf(Math.max(...counts))] ?? ','
}

function columnLetters(index: number): string {
  return (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26))
}
