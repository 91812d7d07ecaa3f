import assert from 'node:assert/strict'
import { docxOfXml, pdfOfPages, pdfText, wordRun, xlsxOf } from '../../src/testing/documents.ts'
import { type Figure, timing } from '../support/figures.ts'
import { openStage } from '../support/stage.ts'

const COLUMNS = ['a', 'b', 'c', 'd', 'e']
const ROWS_ON_A_PAGE = 50
/** The size that the target is set for. */
const TARGET_ROWS = 10_000

/** One table in three formats, each attached once, since the last conversion is remembered. */
export async function* measureDocuments(count: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const { chats } = stage.api
  const { id: chatId } = await chats.create({ cwd: stage.cwd })
  const rows = Array.from({ length: count }, (_, row) => COLUMNS.map((column) => `${column}${row}`))
  const wordRow = (row: string[]): string =>
    `<w:tr>${row.map((text) => `<w:tc><w:p>${wordRun(text)}</w:p></w:tc>`).join('')}</w:tr>`
  const lines = rows.map((row, at) => pdfText(row.join(' '), 20, 190 - (at % ROWS_ON_A_PAGE) * 3.6, 3))
  const pages = Object.values(Object.groupBy(lines, (_, at) => Math.floor(at / ROWS_ON_A_PAGE)))
  const files = {
    DOCX: docxOfXml(`<w:tbl>${rows.map(wordRow).join('')}</w:tbl>`),
    XLSX: xlsxOf(rows),
    PDF: pdfOfPages(pages.map((page = []) => page.join(''))),
  }
  for (const [format, file] of Object.entries(files)) {
    const limit = format === 'DOCX' && count <= TARGET_ROWS ? 5000 : undefined
    yield await timing(`Reading a table of ${count.toLocaleString('en')} rows, ${format}`, { limit }, async () => {
      const { id } = await chats.attach({ chatId, name: `table.${format}`, bytes: new Uint8Array(file) })
      const content = await chats.attachment({ chatId, id })
      assert('text' in content && content.text.includes(`e${count - 1}`))
    })
  }
}
