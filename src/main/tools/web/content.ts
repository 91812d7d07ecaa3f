import { documentFormatOf, imageFormatOf, nameForType } from '../../documents/formats.ts'
import { type Reading, readDocument } from '../../documents/read-document.ts'
import { declaredText } from '../../documents/web-page.ts'
import { runJob } from '../worker/run-job.ts'
import type { Download } from './download.ts'

/** What the model is given for a download. Servers often state the wrong type, so the bytes count first. */
export async function contentOf({ url, status, contentType, bytes }: Download, signal: AbortSignal): Promise<Reading> {
  const type = contentType.split(';')[0]?.trim().toLowerCase() ?? ''
  const served = { bytes, url, charset: /charset=["']?([\w.:-]+)/i.exec(contentType)?.[1] }
  const isFile = imageFormatOf(bytes) ?? documentFormatOf('', bytes)
  if (!isFile && /^(text\/html|application\/xhtml\+xml)$/.test(type))
    return { text: await runJob('page', served, signal) }
  // An error's body is not the file that the address names.
  const name = nameForType((status < 400 && new URL(url).pathname.split('/').pop()) || 'page', type)
  const isText = !isFile && !documentFormatOf(name, bytes) && /^text\/|[/+](xml|json|javascript|csv)$/.test(type)
  const text = isText ? declaredText(served) : undefined
  return text === undefined ? readDocument(name, bytes, signal) : { text }
}
