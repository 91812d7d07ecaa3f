import { type CellObject, read, utils, type WorkSheet } from '@e965/xlsx'
import { type Book, cellText } from './cell-text.ts'
import { isCompoundFile, startOf } from './formats.ts'
import { lossesOfXls } from './old-workbook.ts'
import { extrasOf, type SheetExtras } from './sheet-parts.ts'
import { partsOf } from './zip-parts.ts'

/** Only the rows and columns that hold something, so one stray cell in the far corner costs nothing. */
export interface Sheet {
  name: string
  hidden: boolean
  /** `name` is a letter, such as `B`. */
  columns: { name: string; hidden: boolean }[]
  /** `cells` follows `columns`, and stops at the row's last value. */
  rows: { number: number; hidden: boolean; cells: string[] }[]
  /** Lines about its charts, pictures and text boxes. */
  drawings: string[]
}

export function sheetsOf(bytes: Uint8Array): Sheet[] {
  const start = startOf(bytes)
  const isZip = start.startsWith('PK')
  // The parser would take anything else for CSV.
  if (!/^(\xD0\xCF|\t)/.test(start)) partsOf(bytes, () => false)
  // Rows and columns are known to be hidden only if styles are read.
  const workbook = read(bytes, { cellStyles: true, cellNF: true, xlfn: true })
  const extras = isZip ? extrasOf(bytes, workbook) : []
  const { CalcPr } = (workbook.Workbook ?? {}) as { CalcPr?: { fullCalcOnLoad?: string | boolean } }
  const book = {
    date1904: Boolean(workbook.Workbook?.WBProps?.date1904),
    isUncalculated: /^(1|true)$/.test(String(CalcPr?.fullCalcOnLoad)),
  }
  return workbook.SheetNames.map((name, index) => {
    const sheet = workbook.Sheets[name]
    const hidden = Boolean(workbook.Workbook?.Sheets?.[index]?.Hidden)
    const drawings = extras[index]?.drawings ?? []
    if (sheet && sheet['!type'] !== 'chart') return { name, hidden, drawings, ...gridOf(sheet, book, extras[index]) }
    return { name, hidden, columns: [], rows: [], drawings: [sheet ? '[Chart, not read]' : '[Damaged, not read]'] }
  })
}

function gridOf(sheet: WorkSheet, book: Book, extras?: SheetExtras): Pick<Sheet, 'columns' | 'rows'> {
  const merges = new Map(sheet['!merges']?.map((range) => [utils.encode_cell(range.s), utils.encode_range(range)]))
  const filled = new Map<number, Map<number, string>>()
  const used = new Set<number>()
  for (const address of Object.keys(sheet)) {
    if (address.startsWith('!')) continue
    const cell = sheet[address] as CellObject
    const z = (!cell.z || cell.z === 'General') && extras?.formats.get(address)
    const value = cellText(z ? { ...cell, z, w: undefined } : cell, book)
    const text = [
      value && extras?.struck.has(address) && !value.includes('~~') ? `~~${value}~~` : value,
      value && merges.has(address) && `[merged ${merges.get(address)}]`,
      cell.l && cell.l.Target !== value && `[link: ${cell.l.Target}]`,
      // In an .xls, the parser reads on past the end of a note in Chinese.
      ...(cell.c ?? []).map(({ t }) => `[note: ${t.split('\0', 1)[0]}]`),
    ]
      .filter(Boolean)
      .join(' ')
    if (!text) continue
    const { r, c } = utils.decode_cell(address)
    filled.set(r, (filled.get(r) ?? new Map<number, string>()).set(c, text))
    used.add(c)
  }
  const columns = [...used].sort((a, b) => a - b)
  const places = new Map(columns.map((column, place) => [column, place]))
  return {
    columns: columns.map((c) => ({ name: utils.encode_col(c), hidden: Boolean(sheet['!cols']?.[c]?.hidden) })),
    rows: [...filled]
      .sort(([a], [b]) => a - b)
      .map(([r, texts]) => {
        const cells: string[] = []
        for (const [c, text] of texts) cells[places.get(c) ?? 0] = text
        return { number: r + 1, hidden: Boolean(sheet['!rows']?.[r]?.hidden), cells: Array.from(cells, (t) => t ?? '') }
      }),
  }
}

/** Each sheet as CSV, with the rows' numbers and the columns' letters by which formulas and people refer to cells. */
export function workbookText(bytes: Uint8Array): string {
  const label = (name: string | number, hidden: boolean): string => (hidden ? `${name} (hidden)` : String(name))
  const quoted = (text: string): string => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text)
  const sheets = sheetsOf(bytes).map(({ name, hidden, columns, rows, drawings }) => {
    const letters = columns.map((column) => label(column.name, column.hidden))
    const lines = rows.map((row) => `${label(row.number, row.hidden)}| ${row.cells.map(quoted).join(',')}`)
    const body = [...drawings, ...(rows.length ? [`row| ${letters.join(',')}`] : []), ...lines]
    return `[Sheet: ${label(name, hidden)}]\n${body.join('\n') || '(empty)'}`
  })
  return [...(isCompoundFile(bytes) ? lossesOfXls(bytes) : []), ...sheets].join('\n\n')
}
