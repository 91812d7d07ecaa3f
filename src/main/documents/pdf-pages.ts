import { readFileSync } from 'node:fs'
import { type PDFiumDocument, PDFiumLibrary } from '@hyzyla/pdfium'
import { assetPath } from '../base/entries.ts'
import type { Bitmap } from './shrink-image.ts'

/** About 170 dpi for A4, at which small print is legible. */
const LONG_SIDE_PIXELS = 2000

let library: Promise<PDFiumLibrary> | undefined

async function withPdf<Result>(bytes: Uint8Array, work: (pdf: PDFiumDocument) => Promise<Result>): Promise<Result> {
  library ??= PDFiumLibrary.init({ wasmBinary: readFileSync(assetPath('pdfium.wasm')) })
  const pdf = await (await library).loadDocument(bytes)
  try {
    return await work(pdf)
  } finally {
    pdf.destroy()
  }
}

/** The kinds of thing that each page draws. This decodes no picture, so it is quick for a long scan. */
export function drawnOnPages(bytes: Uint8Array): Promise<Set<string>[]> {
  return withPdf(bytes, async (pdf) =>
    Array.from(pdf.pages(), (page) => {
      const kinds = new Set(Array.from(page.objects(), ({ type }) => type))
      page.close()
      return kinds
    }),
  )
}

/** `page` counts from 1. */
export function drawPage(bytes: Uint8Array, page: number): Promise<Bitmap> {
  return withPdf(bytes, async (pdf) => {
    if (page > pdf.getPageCount()) throw new Error(`It has only ${pdf.getPageCount()} pages.`)
    pdf.initializeFormFields()
    const sheet = pdf.getPage(page - 1)
    const { originalWidth, originalHeight } = sheet.getOriginalSize()
    const scale = LONG_SIDE_PIXELS / Math.max(originalWidth, originalHeight)
    return sheet.render({ scale, render: 'bitmap', colorSpace: 'RGBA', renderFormFields: true, transparent: false })
  })
}
