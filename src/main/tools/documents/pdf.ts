import { extractText, getDocumentProxy } from 'unpdf'
import { pdfCharacterMapsDir } from '../../core/entries.ts'

export async function pdfText(bytes: Uint8Array): Promise<string> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { cMapUrl: `${pdfCharacterMapsDir}/`, cMapPacked: true })
  const { text: pages } = await extractText(pdf)
  if (pages.every((page) => !page.trim())) return ''
  return pages.map((page, index) => `[Page ${index + 1}]\n${page.trim() || '(no text)'}`).join('\n\n')
}
