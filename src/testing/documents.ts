import { type CellObject, utils, type WorkSheet, write } from '@e965/xlsx'
import { strToU8, zipSync } from 'fflate'

const OFFICE = 'http://schemas.openxmlformats.org'
const RELATIONS = `${OFFICE}/officeDocument/2006/relationships`
const PREFIXES = Object.entries({
  w: `${OFFICE}/wordprocessingml/2006/main`,
  m: `${OFFICE}/officeDocument/2006/math`,
  p: `${OFFICE}/presentationml/2006/main`,
  a: `${OFFICE}/drawingml/2006/main`,
  r: RELATIONS,
})
  .map(([prefix, uri]) => `xmlns:${prefix}="${uri}"`)
  .join(' ')

export const zipOf = (files: Record<string, string>) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)]))))

export const xmlPart = (root: string, inside: string) => `<${root} ${PREFIXES}>${inside}</${root}>`

/** Each link's id is its kind. */
export const linksPart = (targets: Record<string, string>) =>
  `<Relationships xmlns="${OFFICE}/package/2006/relationships">${Object.entries(targets)
    .map(
      ([kind, target]) =>
        `<Relationship Id="${kind}" Type="${RELATIONS}/${kind.replace(/\d$/, '')}" Target="${target}"/>`,
    )
    .join('')}</Relationships>`

/** In a Chinese font that is not embedded, so that reading it takes a character map. */
export const pdfText = (text: string, x = 20, y = 150, size = 12) =>
  `BT /F1 ${size} Tf ${x} ${y} Td <${Buffer.from(text, 'utf16le').swap16().toString('hex')}> Tj ET `

/** A black picture that fills a page. */
export const PDF_SCAN = 'q 600 0 0 200 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 00> EI Q'

/** Each page is what it draws. `field` is a form field on the first. */
export function pdfOfPages(pages: string[], field?: string) {
  const objects = pages.map(
    (content, at) => `${10 + at * 2} 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 200]/Contents ${11 + at * 2} 0 R
  /Resources<</Font<</F1 3 0 R>>>>${field && !at ? '/Annots[4 0 R]' : ''}>> endobj
${11 + at * 2} 0 obj <</Length ${content.length}>> stream\n${content}\nendstream endobj`,
  )
  return Buffer.from(`%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R${field ? '/AcroForm<</Fields[4 0 R]>>' : ''}>> endobj
2 0 obj <</Type/Pages/Kids[${pages.map((_, at) => `${10 + at * 2} 0 R`).join(' ')}]/Count ${pages.length}>> endobj
3 0 obj <</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H
  /DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light/DW 500
  /CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>
  /FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6>>>>]>> endobj
4 0 obj <</Type/Annot/Subtype/Widget/F 4${field ?? ''}>> endobj
${objects.join('\n')}
trailer <</Root 1 0 R>>`)
}

export const pdfOf = (text: string) => pdfOfPages([pdfText(text)])

export const wordRun = (text: string, properties = '') =>
  `<w:r><w:rPr>${properties}</w:rPr><w:t xml:space="preserve">${text}</w:t></w:r>`

export const docxOfXml = (body: string, parts: Record<string, string> = {}) =>
  zipOf({ 'word/document.xml': xmlPart('w:document', `<w:body>${body}</w:body>`), ...parts })

export const docxOf = (paragraphs: string[]) =>
  docxOfXml(paragraphs.map((text) => `<w:p>${wordRun(text)}</w:p>`).join(''))

export function xlsxOf(
  rows: (string | number | CellObject)[][],
  { bookType = 'xlsx', ...layout }: { bookType?: 'xlsx' | 'xlsm' | 'xls' } & WorkSheet = {},
): Buffer {
  return write(utils.book_new({ ...utils.aoa_to_sheet(rows), ...layout }, 'Sales'), { type: 'buffer', bookType })
}

/** A red square of 16 pixels. Only a video encoder can write one. */
export const HEIC = Buffer.from(
  'AAAAHGZ0eXBoZWljAAAAAG1pZjFoZWljbWlhZgAAAXxtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAAAAAAAAAAACJpbG9jAAAAAERAAAEAAQAAAAABoAABAAAAAAAAACsAAAAjaWluZgAAAAAAAQAAABVpbmZlAgAAAAABAABodmMxAAAAAA5waXRtAAAAAAABAAAA/GlwcnAAAADcaXBjbwAAAHVodmNDAQNwAAAAkAAAAAAAHvAA/P34+AAADwNgAAEAGEABDAH//wNwAAADAJAAAAMAAAMAHroCQGEAAQApQgEBA3AAAAMAkAAAAwAAAwAeoCCBBZbqrprm4CGgwIAAAAyAAAADAIRiAAEABkQBwXPBiQAAABNjb2xybmNseAABAA0ABoAAAAAUaXNwZQAAAAAAAABAAAAAQAAAAChjbGFwAAAAEAAAAAEAAAAQAAAAAf///9AAAAAC////0AAAAAIAAAAQcGl4aQAAAAADCAgIAAAAGGlwbWEAAAAAAAAAAQABBYECAwWEAAAAM21kYXQAAAAnKAGvGSFgQkDvXaW//4jK/5iBf67W3ymSgKaXBNeImQsDgYCNkZ04',
  'base64',
)
