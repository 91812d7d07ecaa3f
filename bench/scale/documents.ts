import { docxOfXml, pdfOfPages, pdfText, wordRun, xlsxOf } from '../../src/testing/documents.ts'
import { call } from '../../src/testing/model-server.ts'
import { writeFiles } from '../../src/testing/world.ts'
import { counted, type Figure } from '../support/figures.ts'
import { createWriter, markdownOf } from '../support/generated-text.ts'
import { seedChats } from '../support/seed-chats.ts'
import { openStage } from '../support/stage.ts'
import { type Spot, timeSteps } from '../window/probes.ts'
import { CHAT_ROW, screen, tab } from '../window/use.ts'
import { drive, type Job } from './driver.ts'
import { turnJob } from './turn-job.ts'

const ROWS_ON_A_PAGE = 50
const PANE = '[aria-label=Preview]'

type Rows = string[][]

const WRITERS = {
  docx(rows: Rows): Uint8Array {
    const cellOf = (text: string): string => `<w:tc><w:p>${wordRun(text)}</w:p></w:tc>`
    return docxOfXml(`<w:tbl>${rows.map((row) => `<w:tr>${row.map(cellOf).join('')}</w:tr>`).join('')}</w:tbl>`)
  },
  xlsx: (rows: Rows): Uint8Array => xlsxOf(rows),
  pdf(rows: Rows): Uint8Array {
    const lines = rows.map((row, at) => pdfText(row.join(' '), 20, 190 - (at % ROWS_ON_A_PAGE) * 3.6, 3))
    const pages = Object.values(Object.groupBy(lines, (_, at) => Math.floor(at / ROWS_ON_A_PAGE)))
    return pdfOfPages(pages.map((page = []) => page.join('')))
  },
  csv: (rows: Rows): string => rows.map((row) => `${row.join()},Café Müller\n`).join(''),
  md: (rows: Rows): string => `${rows[0]?.join(' ')}\n\n${markdownOf(rows.length * 50)}`,
  ts: (rows: Rows): string => rows.map((row, at) => `export const row${at} = ${JSON.stringify(row)}\n`).join(''),
}

/** One table in several formats, read by the model and previewed. It differs each round, since conversions are cached. */
export async function* measureDocuments(count: number): AsyncGenerator<Figure> {
  await using stage = await openStage()
  const { chats, previews } = stage.api
  function place(format: keyof typeof WRITERS, round: number): string {
    const write = createWriter(round)
    const rows = Array.from({ length: count }, (_, at) => [`row${at}`, write(4), write(8), `${at * 7}`, `${round}`])
    writeFiles(stage.cwd, { [`table.${format}`]: WRITERS[format](rows) })
    return `table.${format}`
  }
  const chatId = 'previews'
  const links = Object.keys(WRITERS).map((format) => place(format as keyof typeof WRITERS, 0))
  await seedChats(stage.home, [{ id: chatId, messages: 2, textOf: () => `See ${links.join(', ')}` }])
  await chats.update({ chatId, cwd: stage.cwd })

  const reading = (format: keyof typeof WRITERS, limit?: number): Job =>
    turnJob(stage, `Reading a table as ${format.toUpperCase()}`, {
      skill: 'files',
      calls: (round) => [call('read_file', { path: place(format, round) })],
      result: /row9/,
      limit,
    })
  const preview = (format: keyof typeof WRITERS, method: 'tables' | 'text' | 'reading', ...view: Spot[]): Job => ({
    name: `Previewing ${format.toUpperCase()}`,
    before: (round) => place(format, -1 - round),
    library: () => previews[method]({ chatId, path: `table.${format}` }),
    async window({ page }) {
      const link: Spot = ['[role=link]', `table.${format}`]
      await timeSteps(page, screen('Chats'), [CHAT_ROW, chatId], link)
      const time = await timeSteps(page, link, ...view, [PANE, 'row0'])
      await page.waitForTimeout(200)
      await page.click('button[aria-label="Close the preview"]')
      return time
    },
    gives: /row0/,
  })
  yield* drive(stage, counted(count, 'rows'), [
    reading('docx', 5000),
    reading('xlsx'),
    reading('pdf'),
    preview('csv', 'tables'),
    preview('xlsx', 'tables', tab('Cells')),
    preview('docx', 'reading', tab('Text')),
    preview('md', 'text'),
    preview('ts', 'text'),
  ])
}
