import { z } from 'zod'
import { defineTool } from '../../base/define-tool.ts'
import { encodingNote, withScannedPages } from '../../documents/read-document.ts'
import { endOfScannedPages } from '../../documents/scanned-pages.ts'
import type { Tool, ToolResult } from '../../base/tool.ts'
import type { Toolbox } from '../toolbox.ts'
import type { Download } from './download.ts'
import { coversHost, endpointOf, withScheme } from './host-rules.ts'

const MAX_PAGE_CHARS = 40_000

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
    patterns: {
      allow(pattern, { url }) {
        const [domain, address] = [/^domain: *(.+)/.exec(pattern)?.[1], URL.parse(withScheme(String(url)))]
        return !!domain && !!address && coversHost(domain, endpointOf(address))
      },
    },
    async run({ url, offset = 0 }, context) {
      const page = await (await import('./download.ts')).download(toolbox, url, context)
      const content = await (await import('./content.ts')).contentOf(page, context.signal)
      if ('image' in content) return { text: `The image at ${page.url}.`, images: [content.image] }
      const { text, isError } = resultOf(page, encodingNote(content) + content.text, offset)
      if (!content.hasPages) return { text, isError }
      return { ...(await withScannedPages(text, { name: page.url, bytes: page.bytes }, context.signal)), isError }
    },
  })
}

function resultOf({ url, status, wasRedirected }: Download, text: string, offset: number): ToolResult {
  const end = offset + endOfScannedPages(text.slice(offset, offset + MAX_PAGE_CHARS))
  const isError = status >= 400
  const parts = [
    isError && `The server answered ${status}.`,
    wasRedirected && `Redirected to ${url}`,
    text.slice(offset, end).toWellFormed() || '(No text. The page may need scripts or a login.)',
    end < text.length && `[${text.length - end} more characters from offset ${end}.]`,
  ]
  return { text: parts.filter(Boolean).join('\n\n'), isError }
}
