/** What stands in the places that a merged cell covers, so that every later cell stays under its heading. */
export const MERGED = { up: '[merged ↑]', left: '[merged ←]' } as const

/** A Markdown table, with one line to a row. */
export function tableText(rows: (string | undefined)[][]): string {
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0)
  const cell = (text = ''): string => text.trim().replaceAll('|', '\\|').replaceAll(/\n+/g, '<br>')
  const lines = rows.map((row) => `| ${Array.from({ length: width }, (_, x) => cell(row[x])).join(' | ')} |`)
  return width ? lines.toSpliced(1, 0, `|${' --- |'.repeat(width)}`).join('\n') : ''
}
