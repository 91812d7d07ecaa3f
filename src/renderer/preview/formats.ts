import type { DocumentKind } from '../../shared/previews.ts'

/** A way to show a file. `source` is its own text, and `reading` the text or picture that the model would get. */
export type View = DocumentKind | 'image' | 'page' | 'markdown' | 'diagram' | 'table' | 'source' | 'reading'

const FORMATS: [endings: string, views: View[]][] = [
  ['png jpg jpeg gif webp avif bmp ico', ['image']],
  ['svg', ['image', 'source']],
  ['html htm', ['page', 'source']],
  ['md markdown', ['markdown', 'source']],
  ['mmd mermaid', ['diagram', 'source']],
  ['csv tsv', ['table', 'source']],
  ['pdf', ['pdf', 'reading']],
  ['docx docm dotx', ['word', 'reading']],
  ['pptx pptm', ['slides', 'reading']],
  ['xlsx xlsm', ['workbook', 'table']],
  ['xls xlsb ods', ['table', 'reading']],
  ['heic heif tif tiff odt odp rtf epub', ['reading']],
  ['eml ipynb', ['reading', 'source']],
]

/** The first is the one that a file opens in. */
export function viewsOf(path: string): View[] {
  const ending = /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? ''
  return FORMATS.find(([endings]) => endings.split(' ').includes(ending))?.[1] ?? ['source']
}

/** Whether the format is known, and is not text. */
export function isOpaque(path: string): boolean {
  return !viewsOf(path).includes('source')
}
