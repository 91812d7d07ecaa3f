import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate'

const SHEET_OR_BOOK = /^xl\/(worksheets\/[^/]+|workbook)\.xml$/
const FORMULA_CELL = /<c\b([^<>]*)>\s*(<f\b[^<>]*?(?:\/>|>([^<]*)<\/f>))\s*(?:<v\s*\/>|<v>([^<]*)<\/v>)?\s*<\/c>/g

/**
 * A program that writes a formula stores no result, or a 0 in its place, and the viewer would show just that. This
 * gives the workbook with each such formula as its cell's text, or nothing if it has none.
 */
export function withFormulasAsText(bytes: Uint8Array): Uint8Array<ArrayBuffer> | undefined {
  // The viewer can say what else it is, such as a workbook with a password.
  if (strFromU8(bytes.subarray(0, 2)) !== 'PK') return undefined
  const parts = unzipSync(bytes, { filter: ({ name }) => SHEET_OR_BOOK.test(name) })
  const isZeroFalse = /fullCalcOnLoad="(1|true)"/.test(strFromU8(parts['xl/workbook.xml'] ?? new Uint8Array()))

  function shown(cell: string, attributes: string, element: string, formula = '…', value = ''): string {
    // An empty text is a real result, as of IF(A1="","",A1).
    const isBare = value ? isZeroFalse && value === '0' : !(attributes.includes(' t="str"') && cell.includes('<v'))
    return isBare ? `<c${attributes.replace(/\st="\w*"/, '')} t="str">${element}<v>=${formula}</v></c>` : cell
  }

  const changed = Object.entries(parts).flatMap(([name, part]) => {
    const xml = strFromU8(part)
    const rewritten = xml.replaceAll(FORMULA_CELL, shown)
    return rewritten === xml ? [] : [[name, strToU8(rewritten)] as const]
  })
  if (!changed.length) return undefined
  const others = unzipSync(bytes, { filter: ({ name }) => !(name in parts) })
  return new Uint8Array(zipSync({ ...others, ...parts, ...Object.fromEntries(changed) }, { level: 0 }))
}
