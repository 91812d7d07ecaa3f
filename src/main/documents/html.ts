import Turndown from 'turndown'

export interface Page {
  html: string
  /** Where relative links start. */
  url?: string
}

const FURNITURE = ['SCRIPT', 'STYLE', 'NOSCRIPT', 'TEMPLATE', 'SVG', 'IFRAME', 'NAV', 'BUTTON', 'SELECT', 'DIALOG']

export function htmlToMarkdown({ html, url }: Page): string {
  const converter = new Turndown({
    headingStyle: 'atx',
    codeBlockStyle: 'fenced',
    bulletListMarker: '-',
    // An empty cell must keep its column.
    blankReplacement: (_, node) =>
      /^T[DH]$/.test(node.nodeName) ? cellOf('') : 'isBlock' in node && node.isBlock ? '\n\n' : '',
  })
  // The reader is a model, to which `snake\_case` is only noise.
  converter.escape = (text) => text
  converter.addRule('title', { filter: 'title', replacement: (text) => `Title: ${oneLine(text)}\n\n` })
  converter.addRule('image', {
    filter: 'img',
    replacement: (_, image) => (image.getAttribute('alt') ? `[Image: ${image.getAttribute('alt')}]` : ''),
  })
  converter.addRule('link', {
    filter: 'a',
    replacement(text, link) {
      const href = link.getAttribute('href') ?? '#'
      const target = href.startsWith('#') ? undefined : URL.parse(href, url)
      return target && /^(https?|mailto):/.test(target.href) && text.trim()
        ? `[${oneLine(text)}](${target.href})`
        : text
    },
  })
  converter.addRule('cell', { filter: ['td', 'th'], replacement: cellOf })
  converter.addRule('row', {
    filter: 'tr',
    replacement(cells, row) {
      const isFirst = row.closest('table')?.querySelector('tr') === row
      return `\n|${cells}${isFirst ? `\n|${' --- |'.repeat(row.children.length)}` : ''}\n`
    },
  })
  converter.addRule('rows', { filter: ['thead', 'tbody', 'tfoot'], replacement: (rows) => rows })
  converter.addRule('furniture', {
    filter: (node) => FURNITURE.includes(node.nodeName.toUpperCase()) || node.hasAttribute('hidden'),
    replacement: () => '',
  })
  return converter.turndown(html)
}

function cellOf(text: string): string {
  return ` ${oneLine(text).replaceAll('|', '\\|')} |`
}

function oneLine(text: string): string {
  return text.trim().replaceAll(/\s+/g, ' ')
}
