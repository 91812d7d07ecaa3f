import { Marked, type Token, type TokenizerExtension } from 'marked'
import cjkFriendly from 'marked-cjk-friendly'

export interface MathsToken {
  type: 'maths'
  raw: string
  text: string
}

const inlineMaths: TokenizerExtension = {
  name: 'maths',
  level: 'inline',
  start: (source) => source.indexOf('$$'),
  tokenizer(source): MathsToken | undefined {
    const [raw, text] = /^\$\$([^$]+)\$\$/.exec(source) ?? []
    return raw && text ? { type: 'maths', raw, text } : undefined
  },
}

const parser = new Marked(cjkFriendly(), { extensions: [inlineMaths] })

/** Parses one block of `splitBlocks`. */
export function parseBlock(source: string): Token[] {
  return parser.lexer(source)
}
