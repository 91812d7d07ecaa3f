import yauzl from 'yauzl'

const MAX_UNPACKED_BYTES = 512 * 1024 * 1024

export async function docxText(bytes: Uint8Array): Promise<string> {
  const [{ default: mammoth }, { htmlToMarkdown }] = await Promise.all([import('mammoth'), import('./html.ts')])
  const convertImage = mammoth.images.imgElement(async () => ({ src: '' }))
  const { value } = await mammoth.convertToHtml({ buffer: await checked(bytes) }, { convertImage })
  return htmlToMarkdown({ html: value })
}

/** Each sheet as CSV. A formula gives the value that was saved with it. */
export async function xlsxText(bytes: Uint8Array): Promise<string> {
  const { default: readWorkbook } = await import('read-excel-file/node')
  const sheets = await readWorkbook(await checked(bytes))
  return sheets
    .filter(({ data }) => data.length)
    .map(({ sheet, data }) => `[Sheet: ${sheet}]\n${data.map((row) => row.map(csvCell).join(',')).join('\n')}`)
    .join('\n\n')
}

function csvCell(value: unknown): string {
  if (value instanceof Date) return value.toISOString().replace(/(T00:00:00)?\.\d+Z$/, '')
  const text = String((value as string | number | boolean | null) ?? '')
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}

/** Unpacked data lies outside the heap that the worker limits, so its size is checked first. */
async function checked(bytes: Uint8Array): Promise<Buffer> {
  const buffer = Buffer.from(bytes)
  const zip = await yauzl.fromBufferPromise(buffer).catch(() => {
    throw new Error('It is damaged, protected by a password, or in an older format.')
  })
  let total = 0
  for await (const entry of zip.eachEntry()) total += entry.uncompressedSize
  if (total > MAX_UNPACKED_BYTES) throw new Error(`It unpacks to more than ${MAX_UNPACKED_BYTES / 1024 / 1024} MB.`)
  return buffer
}
