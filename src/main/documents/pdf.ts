import { extractText, getDocumentProxy } from 'unpdf'
import { pdfCharacterMapsDir } from '../base/entries.ts'

export async function pdfText(bytes: Uint8Array): Promise<string> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), {
    cMapUrl: `${pdfCharacterMapsDir}/`,
    cMapPacked: true,
  }).catch((error: Error) => {
    // Its own exceptions are not true errors, and lose their message on the way out of a thread.
    throw new Error(error.name === 'PasswordException' ? 'It is protected by a password.' : error.message)
  })
  const { text: pages } = await extractText(pdf)
  if (pages.every((page) => !page.trim())) return ''
  return pages.map((page, index) => `[Page ${index + 1}]\n${page.trim() || '(no text)'}`).join('\n\n')
}
