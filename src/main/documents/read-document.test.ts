import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { docxOf, pdfOf, xlsxOf } from '../../testing/documents.ts'
import { resourcesDir } from '../base/entries.ts'
import { readDocument } from './read-document.ts'

test('reads PDF, Word, Excel and text', async () => {
  expect(await readDocument('a.PDF', pdfOf('Total 合计 42'))).toEqual({ text: '[Page 1]\nTotal 合计 42' })
  expect(await readDocument('a.docx', await docxOf(['季度报告', 'Second']))).toEqual({ text: '季度报告\n\nSecond' })
  const rows = [
    ['city', 'sum'],
    ['上海, 浦东', 1.5],
  ]
  expect(await readDocument('a.xlsx', await xlsxOf(rows))).toEqual({
    text: '[Sheet: Sales]\ncity,sum\n"上海, 浦东",1.5',
  })
  expect(await readDocument('a.csv', Buffer.from('\uFEFFa,b'))).toEqual({ text: 'a,b' })
})

test('knows an image by its content, not its name', async () => {
  const png = readFileSync(join(resourcesDir, 'icons/icon-256.png'))
  expect(await readDocument('photo.jpg', png)).toMatchObject({ image: { mediaType: 'image/png' } })
})

test.each([
  ['cut.pdf', Buffer.from('%PDF-1.4'), 'could not be read. Invalid PDF structure.'],
  ['scan.pdf', pdfOf(''), 'has no text'],
  ['cut.pdf', Buffer.from('%PDF-1.4'), 'could not be read'],
  ['old.xlsx', Buffer.from('not a zip'), 'older format'],
  ['photo.png', Buffer.from('text'), 'not a PNG'],
  ['app.exe', Buffer.from([77, 90, 0]), 'binary file'],
])('says why %s cannot be read', async (name, bytes, cause) => {
  await expect(readDocument(name, bytes)).rejects.toThrow(cause)
})
