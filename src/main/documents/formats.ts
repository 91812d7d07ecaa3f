import { extname } from 'node:path'
import { partNamesOf } from './zip-parts.ts'

const EXTENSIONS = {
  pdf: 'pdf',
  docx: 'docx docm dotx',
  pptx: 'pptx pptm ppsx potx',
  odt: 'odt',
  odp: 'odp',
  rtf: 'rtf',
  epub: 'epub',
  workbook: 'xlsx xlsm xltx xlsb xls ods',
  mail: 'eml msg',
  notebook: 'ipynb',
} as const

/** Files whose text has to be drawn out of them. */
export type DocumentFormat = keyof typeof EXTENSIONS

const MAIN_PARTS: Record<string, DocumentFormat> = {
  'word/document.xml': 'docx',
  'ppt/presentation.xml': 'pptx',
  'xl/workbook.xml': 'workbook',
}

// Providers reject an image whose stated type is wrong, and files are often misnamed.
const IMAGE_SIGNATURES = {
  png: /^\x89PNG/,
  jpeg: /^\xFF\xD8\xFF/,
  gif: /^GIF8[79]a/,
  webp: /^RIFF.{4}WEBP/s,
  heic: /^.{4}ftyp(hei[cx]|hev[cx]|m[is]f1)/s,
  tiff: /^(II\*\0|MM\0\*)/,
  bmp: /^BM.{4}\0{4}/s,
}

export type ImageFormat = keyof typeof IMAGE_SIGNATURES

const MEDIA_TYPES: Record<string, string> = {
  'application/pdf': 'pdf',
  'application/vnd.openxmlformats-officedocument.wordprocessingml.document': 'docx',
  'application/vnd.openxmlformats-officedocument.presentationml.presentation': 'pptx',
  'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet': 'xlsx',
  'application/vnd.ms-excel.sheet.macroenabled.12': 'xlsm',
  'application/vnd.ms-excel': 'xls',
  'application/vnd.oasis.opendocument.text': 'odt',
  'application/vnd.oasis.opendocument.presentation': 'odp',
  'application/vnd.oasis.opendocument.spreadsheet': 'ods',
  'application/epub+zip': 'epub',
  'application/rtf': 'rtf',
  'text/rtf': 'rtf',
  'message/rfc822': 'eml',
  'application/vnd.ms-outlook': 'msg',
  'application/x-ipynb+json': 'ipynb',
}

export function startOf(bytes: Uint8Array, length = 16): string {
  return Buffer.from(bytes.subarray(0, length)).toString('latin1')
}

/** The container of Office's older formats, and of Outlook's messages. */
export function isCompoundFile(bytes: Uint8Array): boolean {
  return startOf(bytes).startsWith('\xD0\xCF')
}

export function imageFormatOf(bytes: Uint8Array): ImageFormat | undefined {
  const start = startOf(bytes)
  return (Object.keys(IMAGE_SIGNATURES) as ImageFormat[]).find((format) => IMAGE_SIGNATURES[format].test(start))
}

export function isImageName(name: string): boolean {
  return /\.(png|jpe?g|gif|webp|hei[cf]|tiff?|bmp)$/i.test(name)
}

/** By its name, unless the bytes plainly say otherwise. */
export function documentFormatOf(name: string, bytes?: Uint8Array): DocumentFormat | undefined {
  const start = bytes ? startOf(bytes) : ''
  if (/^%PDF-\d/.test(start)) return 'pdf'
  if (start.startsWith('{\\rtf1')) return 'rtf'
  const parts = bytes && start.startsWith('PK\x03\x04') ? partNamesOf(bytes) : []
  const main = Object.entries(MAIN_PARTS).find(([part]) => parts.includes(part))
  if (main) return main[1]
  const extension = extname(name).slice(1).toLowerCase()
  // What banks and shops export as .xls is often HTML or CSV, in which Excel's reader would guess at dates and zeros.
  if (extension === 'xls' && bytes && !/^(PK|\xD0\xCF|\t.{0,2}\0)/s.test(start)) return undefined
  // Many programs keep plain text in .msg files.
  if (extension === 'msg' && bytes && !isCompoundFile(bytes)) return undefined
  const formats = Object.keys(EXTENSIONS) as DocumentFormat[]
  return formats.find((format) => EXTENSIONS[format].split(' ').includes(extension))
}

/** A name that tells the format of something that came with a media type. */
export function nameForType(name: string, mediaType: string): string {
  const extension = MEDIA_TYPES[mediaType]
  return !extension || name.toLowerCase().endsWith(`.${extension}`) ? name : `${name}.${extension}`
}
