import { z } from 'zod'
import { defineTool } from '../../base/define-tool.ts'
import { readDocument } from '../../documents/read-document.ts'
import type { Tool, ToolResult } from '../../base/tool.ts'
import type { Toolbox } from '../toolbox.ts'
import { runJob } from '../worker/run-job.ts'
import type { Download } from './download.ts'

const MAX_PAGE_CHARS = 40_000

const EXTENSIONS: Record<string, string> = {
  'application/pdf': 'pdf',
  'application/vnd.openxmlformats-officedocument.wordprocessingml.document': 'docx',
  'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet': 'xlsx',
}

export function createFetchUrl(toolbox: Toolbox): Tool {
  return defineTool({
    name: 'fetch_url',
    aliases: ['WebFetch'],
    runsWith: 'reads',
    description:
      'Fetch a web page, PDF or text as Markdown. It does not search, log in or run scripts. Never put anything private into an address.',
    input: z.object({
      url: z.string().min(1),
      offset: z.number().min(0).optional().describe('To continue a long page'),
    }),
    async run({ url, offset = 0 }, context) {
      const page = await (await import('./download.ts')).download(toolbox, url, context)
      const content = await contentOf(page, context.signal)
      if ('image' in content) return { text: `The image at ${page.url}.`, images: [content.image] }
      return resultOf(page, content.text, offset)
    },
  })
}

async function contentOf({ url, contentType, bytes }: Download, signal: AbortSignal): ReturnType<typeof readDocument> {
  const type = contentType.split(';')[0]?.trim().toLowerCase() ?? ''
  if (!/^text\/|[/+](xml|json|javascript)$/.test(type)) {
    const name = new URL(url).pathname.split('/').pop() || 'page'
    return readDocument(EXTENSIONS[type] ? `${name}.${EXTENSIONS[type]}` : name, bytes, signal)
  }
  const isHtml = type.includes('html')
  // Unlike a file, a page states its encoding.
  const declarations = contentType + (isHtml ? ` ${bytes.toString('latin1', 0, 1024)}` : '')
  const text = new TextDecoder(/charset=["']?([\w-]+)/i.exec(declarations)?.[1]).decode(bytes)
  return { text: isHtml ? await runJob('page', { html: text, url }, signal) : text }
}

function resultOf({ url, status, wasRedirected }: Download, text: string, offset: number): ToolResult {
  const end = offset + MAX_PAGE_CHARS
  const isError = status >= 400
  const parts = [
    isError && `The server answered ${status}.`,
    wasRedirected && `Redirected to ${url}`,
    text.slice(offset, end).toWellFormed() || '(No text. The page may need scripts or a login.)',
    end < text.length && `[${text.length - end} more characters from offset ${end}.]`,
  ]
  return { text: parts.filter(Boolean).join('\n\n'), isError }
}
