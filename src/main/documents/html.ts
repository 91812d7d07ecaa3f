import { htmlToMarkdown as convert } from '@mdream/js'
import { decodeHTML } from 'entities'
import { withListLabels } from './html-lists.ts'
import { createMarks } from './html-marks.ts'
import { MERGED } from './tables.ts'

export interface Page {
  html: string
  /** Where relative links start. */
  url?: string
}

const FURNITURE = 'head title script style noscript template svg nav dialog [hidden]'.split(' ')
// Comments and scripts are matched whole, so that the tags in them are passed over.
const TABLE_TAG = /<!--[^]*?-->|<script\b[^]*?<\/script|<(\/?)(table|tr|td|th)\b([^<>]*)>/gi
/** A model would copy `snake\_case` as it stands. Code is matched whole, since its backslashes are its own. */
const ESCAPE = /(?<!`)(`+)(?!`)[^]*?\1|\\([\\`_*~[\]<>])/g
/** Browsers allow no more. */
const MAX_COLUMN_SPAN = 1000
/** With less text than this, and no table or code, a page that has scripts is likely to be drawn by them. */
const MAX_SHELL_CHARS = 200

export function htmlToMarkdown({ html, url }: Page): string {
  const body = convert(withListLabels(withoutSpans(html)), {
    origin: url,
    clean: { emptyLinks: true, emptyLinkText: true, emptyImages: true },
    plugins: { filter: { exclude: FURNITURE } },
    hooks: [createMarks()],
  })
    .replaceAll(ESCAPE, (code, _fence, escaped?: string) => escaped ?? code)
    .trim()
  const title = decodeHTML(/<title\b[^<>]*>([^<]*)/i.exec(html.split(/<body\b/i, 1)[0] ?? '')?.[1] ?? '').trim()
  const isShell = url && body.length < MAX_SHELL_CHARS && !/^(\||```)/m.test(body) && /<script\b/i.test(html)
  return [
    title && `Title: ${title.replaceAll(/\s+/g, ' ')}`,
    body,
    isShell && '[The page has scripts, which were not run, and little or no text without them.]',
  ]
    .filter(Boolean)
    .join('\n\n')
}

/** Gives each place that a merged cell covers a cell of its own. The converter would shift later cells to the left. */
function withoutSpans(html: string): string {
  /** For each open table: the row and column reached, and the last row that is covered in each column. */
  const tables: { row: number; column: number; coveredTo: number[]; owed: number }[] = []
  return html.replaceAll(TABLE_TAG, (tag, isEnd: string, element: string | undefined, attributes: string) => {
    const name = element?.toLowerCase()
    if (name === 'table' && !isEnd) tables.push({ row: 0, column: 0, coveredTo: [], owed: 0 })
    const table = tables.at(-1)
    if (!name || !table || (name === 'table' ? !isEnd : isEnd && name !== 'tr')) return tag
    let filler = `<td>${MERGED.left}</td>`.repeat(table.owed)
    table.owed = 0
    for (; table.row && (table.coveredTo[table.column] ?? 0) >= table.row; table.column++) {
      filler += `<td>${MERGED.up}</td>`
    }
    if (name === 'table') tables.pop()
    else if (name === 'tr') Object.assign(table, { row: table.row + (isEnd ? 0 : 1), column: isEnd ? Infinity : 0 })
    if (name === 'table' || name === 'tr') return filler + tag

    const span = (kind: string): number =>
      Number(new RegExp(`\\b${kind}\\s*=\\s*["']?(\\d+)`, 'i').exec(attributes)?.[1]) || 1
    const [rows, columns] = [span('rowspan'), Math.min(span('colspan'), MAX_COLUMN_SPAN)]
    for (let covered = 0; covered < columns; covered++) table.coveredTo[table.column++] = table.row + rows - 1
    table.owed = columns - 1
    return filler + tag.replaceAll(/\b(row|col)span\s*=/gi, 'data-$&')
  })
}
