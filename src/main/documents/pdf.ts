import { generate, type OfficeContentNode as Node } from 'officeparser'
// Loaded here, pdf.js's worker need not be found as a file, which a bundle does not have.
import 'pdfjs-dist/legacy/build/pdf.worker.mjs'
import { assetPath } from '../base/entries.ts'
import { formatted, joinRuns } from './inline-text.ts'
import { lossesOf, parse } from './office.ts'
import { drawnOnPages } from './pdf-pages.ts'
import { scannedPageMark } from './scanned-pages.ts'

/** A scan often carries a line of real text: a stamp, a page number, the scanning app's name. */
const MAX_STAMP_CHARS = 100
const REMARKS: Record<string, string> = {
  Text: 'Comment',
  FreeText: 'Text added to the page',
  Highlight: 'Comment on a highlight',
  Underline: 'Comment on an underline',
  StrikeOut: 'Some text is struck out',
  Caret: 'Text to insert',
  Ink: 'Handwriting, not read',
  Stamp: 'Stamp, not read',
  FileAttachment: 'Attached file, not read',
}

interface Annotation {
  subtype: string
  contentsObj?: { str: string }
  overlaidText?: string
}

/** Each page as it is laid out, so that a figure stays under its heading and a form's value beside its label. */
export async function pdfText(bytes: Uint8Array): Promise<string> {
  const tree = await parse(bytes, {
    fileType: 'pdf',
    pdfCMapUrl: assetPath('cmaps'),
    pdfParserConfig: { separateProcess: false, keepHeadersAndFootersInPages: true, extractTextColor: false },
  })
  const [drawn, { ofFile, ofPages }] = [await drawnOnPages(bytes), await remarksIn(bytes)]
  const pages: string[] = []
  for (const page of tree.content) {
    if (page.type !== 'page' || !page.metadata) continue
    spellOutFormatting(page)
    const number = page.metadata.pageNumber
    const { value } = await generate({ ...tree, content: [page], auxiliary: undefined }, 'text')
    const text = joinRuns([value.replace(/^\n+/, '').trimEnd()])
    const kinds = drawn[number - 1] ?? new Set()
    const letters = text.replaceAll(/\s/g, '').length
    const isScan = letters ? letters <= MAX_STAMP_CHARS && (kinds.has('image') || kinds.has('form')) : kinds.size > 0
    const about = !letters ? ', blank' : kinds.has('image') ? ', with pictures that are not read' : ''
    const head = isScan ? scannedPageMark(number) : `[Page ${number}${about}]`
    pages.push([head, text, ...(ofPages[number - 1] ?? [])].filter(Boolean).join('\n'))
  }
  return [...lossesOf(tree), ...ofFile, ...pages].join('\n\n')
}

/** Laid-out text has no formatting, and would give 10⁶ as 106. */
function spellOutFormatting(node: Node): void {
  if (node.type === 'text') node.text = formatted(node.text ?? '', { ...node.formatting, font: undefined })
  let line: Node['bounds']
  for (const child of node.children ?? []) {
    // Off the line, the 2 of CO₂ would be laid out on a line of its own.
    if (!child.formatting?.subscript && !child.formatting?.superscript) line = child.bounds
    else if (line && child.bounds && child.bounds.x > line.x)
      child.bounds = { ...line, x: child.bounds.x, width: child.bounds.width }
    spellOutFormatting(child)
  }
}

/** Comments, markup and attached files, which the parser leaves out. */
async function remarksIn(bytes: Uint8Array): Promise<{ ofFile: string[]; ofPages: string[][] }> {
  const { getDocument } = await import('pdfjs-dist/legacy/build/pdf.mjs')
  const loading = getDocument({ data: new Uint8Array(bytes), cMapUrl: `${assetPath('cmaps')}/`, verbosity: 0 })
  try {
    const pdf = await loading.promise
    const ofPages: string[][] = []
    for (let number = 1; number <= pdf.numPages; number++) {
      const annotations = await pdf.getPage(number).then(
        (page): Promise<Annotation[]> => page.getAnnotations(),
        // The parser has reported such a page already.
        () => [],
      )
      ofPages.push(annotations.flatMap(remarkOf))
    }
    const files = [...((await pdf.getAttachments())?.values() ?? [])]
    return { ofFile: files.map(({ filename }) => `[${REMARKS.FileAttachment}: ${filename}]`), ofPages }
  } finally {
    await loading.destroy()
  }
}

function remarkOf({ subtype, contentsObj, overlaidText }: Annotation): string[] {
  const label = REMARKS[subtype]
  const said = contentsObj?.str.trim().replaceAll(/\s+/g, ' ')
  if (!label || (!said && label.startsWith('Comment'))) return []
  return [`[${[label, overlaidText && `"${overlaidText}"`, said].filter(Boolean).join(': ')}]`]
}
