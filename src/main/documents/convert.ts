import { decodeText } from '../text/decode.ts'
import { type DocumentFormat, documentFormatOf, nameForType } from './formats.ts'

const MAX_MAIL_DEPTH = 3

export interface Source {
  format: DocumentFormat
  bytes: Uint8Array
}

/** Slow, and given strangers' data: call it only in a worker thread. */
export async function documentText({ format, bytes }: Source, depth = 0): Promise<string> {
  switch (format) {
    case 'pdf':
      return (await import('./pdf.ts')).pdfText(bytes)
    case 'workbook':
      return (await import('./sheets.ts')).workbookText(bytes)
    case 'notebook':
      return (await import('./notebook.ts')).notebookText(bytes)
    case 'mail':
      return (await import('./mail.ts')).mailText(bytes, async (name, mediaType, attached) => {
        if (depth >= MAX_MAIL_DEPTH) throw new Error('It is nested too deeply.')
        const inner = documentFormatOf(nameForType(name, mediaType), attached)
        return inner ? documentText({ format: inner, bytes: attached }, depth + 1) : decodeText(attached, name)
      })
    default:
      return (await import('./office.ts')).officeText(format, bytes)
  }
}
