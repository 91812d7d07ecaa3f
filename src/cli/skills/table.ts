import truncate from 'cli-truncate'
import { printable } from '../terminal.ts'

const WIDEST_COLUMN = 32

/** Lines of aligned cells. On a terminal each is cut to its width; a pipe gets all of it. */
export function table(rows: string[][], { columns }: { columns?: number }): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, cells) => Math.min(WIDEST_COLUMN, Math.max(widest, cells[column]?.length ?? 0)), 0),
  )
  return rows.map((cells) => {
    const line = cells.map((cell, column) => printable(cell.replace(/\s+/g, ' ')).padEnd(widths[column] ?? 0))
    const text = line.join('  ').trimEnd()
    return columns ? truncate(text, columns) : text
  })
}
