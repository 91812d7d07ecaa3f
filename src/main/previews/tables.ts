import Papa from 'papaparse'
import type { PreviewTable, PreviewText } from '../../shared/contract/previews.ts'
import type { Sheet } from '../documents/sheets.ts'

const MAX_ROWS = 10_000
const MAX_COLUMNS = 100
const MAX_CELLS = 100_000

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
  const { data } = Papa.parse<string[]>(text.replace(/\r?\n$/, ''), {
    delimiter: /\.tsv$/i.test(name) ? '\t' : '',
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

function columnLetters(index: number): string {
  return (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26))
}
