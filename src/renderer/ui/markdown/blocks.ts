import { Lexer, Marked, type TokenizerExtension, type Tokens } from 'marked'

export type Block =
  | { kind: 'prose'; source: string }
  | { kind: 'code'; code: string; language: string }
  | { kind: 'diagram'; source: string }
  | { kind: 'footnote'; label: string; source: string }
  /** Too dense or too deep to parse without a stutter. */
  | { kind: 'plain'; text: string }

/** The language of the fence that displayed maths is put in. */
export const MATHS_FENCE = 'math'
export const DIAGRAM_FENCE = 'mermaid'

/** Parsing one paragraph takes time by the square of its marks, and stack by its depth. */
const MAX_MARKS = 600
const TOO_DEEP = /^[ \t]*(?:(?:>|[-+*] |\d{1,9}[.)] )[ \t]*){33}/m
const PARAGRAPH_START = /\n(?=\n|\s{0,40}(?:\||[-+*] |\d{1,9}[.)] ))/

function isTooDense(source: string): boolean {
  return (
    source.length > MAX_MARKS &&
    source.split(PARAGRAPH_START).some((part) => part.split(/[*_~[]/, MAX_MARKS).length === MAX_MARKS)
  )
}

export function languageOf({ lang = '' }: Tokens.Code): string {
  return lang.split(/\s/)[0] ?? ''
}

/** Only once its fence is closed: half a diagram is an error. */
export function isDiagram(token: Tokens.Code): boolean {
  return languageOf(token).toLowerCase() === DIAGRAM_FENCE && /(```|~~~)$/.test(token.raw.trimEnd())
}

/** A note runs on over indented lines, and over the blank ones between them. */
const FOOTNOTE = /^ {0,3}\[\^([^\s\]]{1,100})\]:(.*(?:\n+(?: {2}|\t).*)*)\n?/

const footnote: TokenizerExtension = {
  name: 'footnote',
  level: 'block',
  tokenizer(source) {
    const [raw, label, text = ''] = FOOTNOTE.exec(source) ?? []
    return raw ? { type: 'footnote', raw, label, text: text.replace(/^( {1,4}|\t)/gm, '') } : undefined
  },
}

const { defaults: BLOCK_OPTIONS } = new Marked({ gfm: true, extensions: [footnote] })

/** Models often put a note right under a paragraph, which would otherwise run on into it. */
function setOffFootnotes(source: string): string[] {
  return source.split(/\n(?= {0,3}\[\^[^\s\]]{1,100}\]:)/)
}

/** Cuts Markdown into its top-level blocks, so that a growing text redraws only its last one. */
export function splitBlocks(markdown: string): Block[] {
  if (TOO_DEEP.test(markdown)) return [{ kind: 'plain', text: markdown }]
  const lexer = new Lexer({ ...BLOCK_OPTIONS })
  const tokens = lexer.blockTokens(normaliseMaths(markdown.replace(/\r\n?/g, '\n')), []).flatMap((token) => {
    const parts = ['paragraph', 'list'].includes(token.type) ? setOffFootnotes(token.raw) : []
    return parts.length > 1 ? parts.flatMap((part) => lexer.blockTokens(part, [])) : [token]
  })
  const definitions = tokens.flatMap(({ type, raw }) => (type === 'def' ? [`\n\n${raw}`] : [])).join('')
  return tokens.flatMap((token): Block[] => {
    if (token.type === 'space') return []
    if (token.type === 'code' && isDiagram(token as Tokens.Code)) return [{ kind: 'diagram', source: token.text }]
    if (token.type === 'code') return [{ kind: 'code', code: token.text, language: languageOf(token as Tokens.Code) }]
    if (isTooDense(token.raw)) return [{ kind: 'plain', text: token.raw }]
    if (token.type === 'def') return []
    if (token.type === 'footnote') return [{ kind: 'footnote', label: token.label, source: token.text + definitions }]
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

/** Models write maths as `$x$`, `\(x\)` and `\[x\]`; the parser is given only `$$` and fences. */
export function normaliseMaths(markdown: string): string {
  return markdown.replace(CODE_OR_MATHS, (whole, ...rest) => {
    const { indent, display, parenthesised, dollared } = rest.at(-1) as Record<string, string | undefined>
    if (display) return [`~~~${MATHS_FENCE}`, display.trim(), '~~~'].map((line) => indent + line).join('\n')
    const inline = parenthesised ?? dollared
    return inline ? `$$${inline}$$` : whole
  })
}
