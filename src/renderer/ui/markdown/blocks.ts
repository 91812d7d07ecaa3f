import { Lexer, type Tokens } from 'marked'

export type Block =
  | { kind: 'prose'; source: string }
  | { kind: 'code'; code: string; language: string }
  /** Too long to parse without a stutter. */
  | { kind: 'plain'; text: string }

const MAX_PARSED_CHARS = 20_000

/** Cuts Markdown into its top-level blocks, so that a growing text redraws only its last one. */
export function splitBlocks(markdown: string): Block[] {
  const lexer = new Lexer({ gfm: true })
  const tokens = lexer.blockTokens(normaliseMaths(markdown.replace(/\r\n?/g, '\n')), [])
  const definitions = tokens.flatMap(({ type, raw }) => (type === 'def' ? [`\n\n${raw}`] : [])).join('')
  return tokens.flatMap((token): Block[] => {
    if (token.type === 'space') return []
    if (token.type === 'code') {
      const { text, lang = '' } = token as Tokens.Code
      return [{ kind: 'code', code: text, language: lang.split(/\s/)[0] ?? '' }]
    }
    if (token.raw.length > MAX_PARSED_CHARS) return [{ kind: 'plain', text: token.raw }]
    // A footnote looks like a link definition, and would otherwise vanish.
    if (token.type === 'def') return token.raw.startsWith('[^') ? [{ kind: 'plain', text: token.raw.trim() }] : []
    return [{ kind: 'prose', source: token.raw.includes('[') ? token.raw + definitions : token.raw }]
  })
}

const CODE_OR_MATHS = new RegExp(
  [
    /(?<fence>`{3,}|~{3,})[^]*?(?:\k<fence>|$)/,
    /(?<ticks>`{1,2})[^\n]+?\k<ticks>/,
    /\\\$/,
    /(?<=^|\n)(?<indent> *)(?:\$\$|\\\[)(?<display>(?:(?!\$\$|\\\])[^]){1,4000})(?:\$\$|\\\]) *(?=\n|$)/,
    /\$\$[^$]{1,4000}\$\$/,
    /\\\((?<parenthesised>[^\n]{1,1000}?)\\\)/,
    // Pandoc's rule, narrowed so that neither prices nor shell variables count as maths.
    /(?<![\w$])\$(?<dollared>[^\s$`](?:[^$`\n]{0,1000}[^\s$`/:])?)\$(?![\w{])/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
)

/** Models write maths as `$x$`, `\(x\)` and `\[x\]`; the parser is given only `$$`. */
export function normaliseMaths(markdown: string): string {
  return markdown.replace(CODE_OR_MATHS, (whole, ...rest) => {
    const { indent, display, parenthesised, dollared } = rest.at(-1) as Record<string, string | undefined>
    if (display) return `${indent}$$\n${indent}${display.trim().replace(/\n\s*\n/g, '\n')}\n${indent}$$`
    const inline = parenthesised ?? dollared
    return inline ? `$$${inline}$$` : whole
  })
}
