import { extractText } from 'unpdf'

export async function pdfText(bytes: Uint8Array): Promise<string> {
  const { text: pages } = await extractText(new Uint8Array(bytes))
  if (pages.every((page) => !page.trim())) return ''
  return pages.map((page, index) => `[Page ${index + 1}]\n${page.trim() || '(no text)'}`).join('\n\n')
}
