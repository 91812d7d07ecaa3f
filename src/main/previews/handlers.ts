import { readFile } from 'node:fs/promises'
import type { Handlers } from '../../shared/contract/method.ts'
import { type PreviewFile, type PreviewTable, previewMethods } from '../../shared/contract/previews.ts'
import { fail } from '../../shared/errors.ts'
import { MAX_PREVIEW_BYTES } from '../../shared/previews.ts'
import { documentFormatOf, imageFormatOf } from '../documents/formats.ts'
import { readDocument, readPages, readSheets } from '../documents/read-document.ts'
import { scannedPagesIn } from '../documents/scanned-pages.ts'
import { dataUrl } from '../models/images.ts'
import type { PreviewsDeps } from './deps.ts'
import { fileFinder } from './find.ts'
import { delimitedTable, sheetTables } from './tables.ts'
import { MAX_TEXT_BYTES, startOfText } from './text.ts'

export const methods = previewMethods

export function createHandlers(deps: PreviewsDeps): Handlers<typeof methods> {
  function fileOf({ chatId, path }: { chatId: string; path: string }): PreviewFile {
    const file = fileFinder(deps, { chatId })(path)
    if (!file) throw fail('not-found', 'previews.errors.notShown', { path })
    return file
  }

  return {
    find({ paths, ...search }) {
      const find = fileFinder(deps, search)
      return paths.map((path) => find(path) ?? null)
    },
    text: (input) => startOfText(fileOf(input)),
    async reading(input) {
      const file = fileOf(input)
      const bytes = await bytesOf(file)
      const document = await readDocument(file.name, bytes)
      if ('image' in document) return { dataUrl: dataUrl(document.image), pageCount: 1 }
      if (imageFormatOf(bytes)) {
        const pageCount = scannedPagesIn(document.text).length
        const [image] = await readPages(file.name, bytes, [Math.min(input.page, pageCount)])
        if (image) return { dataUrl: dataUrl(image), pageCount }
      }
      return { text: document.text.slice(0, MAX_TEXT_BYTES), isCut: document.text.length > MAX_TEXT_BYTES }
    },
    tables: async (input) => JSON.stringify(await tablesOf(fileOf(input))),
    picture: ({ chatId, id }) => deps.chats.hub.store.attachments.picture(chatId, id),
  }
}

async function tablesOf(file: PreviewFile): Promise<PreviewTable[]> {
  const bytes = documentFormatOf(file.name) === 'workbook' && (await bytesOf(file))
  // An .xls file is often CSV inside.
  if (bytes && documentFormatOf(file.name, bytes)) return sheetTables(await readSheets(file.name, bytes))
  const text = await startOfText(file)
  if (!text) throw fail('invalid', 'common.errors.notText', { file: file.name })
  return [delimitedTable(file.name, text)]
}

function bytesOf({ path, name, size }: PreviewFile): Promise<Buffer> {
  if (size <= MAX_PREVIEW_BYTES) return readFile(path)
  throw fail('invalid', 'previews.errors.tooLarge', { name, megabytes: MAX_PREVIEW_BYTES / 2 ** 20 })
}
