import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { docxOf } from '../../testing/documents.ts'
import { resourcesDir } from '../base/entries.ts'
import { readDocument } from './read-document.ts'

test('knows a document by its content, and an export that is only named .xls for text', async () => {
  expect(await readDocument('download', docxOf(['季度报告', 'Second']))).toEqual({ text: '季度报告\n\nSecond' })
  expect(await readDocument('a.xls', Buffer.from('\uFEFF02134,b'))).toEqual({ text: '02134,b', encoding: 'UTF-8' })
})

test('knows an image by its content, not its name', async () => {
  const png = readFileSync(join(resourcesDir, 'icons/icon-256.png'))
  expect(await readDocument('photo.jpg', png)).toMatchObject({ image: { mediaType: 'image/png' } })
})

test.each([
  ['cut.pdf', Buffer.from('%PDF-1.4'), 'could not be read. Invalid PDF structure.'],
  ['old.doc', Buffer.from([0xd0, 0xcf, 0, 0, 1]), 'Save it as DOCX'],
  ['old.xlsx', Buffer.from('not a zip'), 'older format'],
  ['photo.png', Buffer.from('text'), 'not a PNG'],
  ['app.exe', Buffer.from([77, 90, 0]), 'binary file'],
])('says why %s cannot be read', async (name, bytes, cause) => {
  await expect(readDocument(name, bytes)).rejects.toThrow(cause)
})
