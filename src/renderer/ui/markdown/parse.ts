import { Marked, type Token, Tokenizer, type TokenizerExtension, type TokenizerObject } from 'marked'
import cjkFriendly from 'marked-cjk-friendly'

export interface MathsToken {
  type: 'maths'
  raw: string
  text: string
}

export interface FootnoteMarkToken {
  type: 'footnoteMark'
  raw: string
  label: string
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

const footnoteMark: TokenizerExtension = {
  name: 'footnoteMark',
  level: 'inline',
  tokenizer(source): FootnoteMarkToken | undefined {
    const [raw, label] = /^\[\^([^\s\]]{1,100})\](?!\()/.exec(source) ?? []
    return raw && label ? { type: 'footnoteMark', raw, label } : undefined
  },
}

/** Chinese puts no space after an address: its punctuation ends one, as does its text right after the host. */
const BARE_ADDRESS =
  /^(?:https?:\/\/|www\.)(?:[\w.:-]+\.[\w:-]+(?=\p{Script=Han})|[^\s，。；：！？、（）【】《》「」『』“”‘’…—]+)/iu
const LINK_WITH_SPACES = /^(!?\[[^\]\n]{0,500}\])\(([^\s()<>"][^\n()<>"]{0,500}\.[a-z\d]{1,10})\)/i

const tokenizer: TokenizerObject = {
  url(source) {
    const address = BARE_ADDRESS.exec(source)?.[0]
    return address ? Tokenizer.prototype.url.call(this, address) : false
  },
  // Models write `![](my chart.png)`, which by the standard is no link.
  link(source) {
    const [raw, label, path] = LINK_WITH_SPACES.exec(source) ?? []
    const link = raw && path?.includes(' ') && Tokenizer.prototype.link.call(this, `${label}(<${path}>)`)
    return link ? { ...link, raw } : false
  },
}

const parser = new Marked(cjkFriendly(), { extensions: [inlineMaths, footnoteMark], tokenizer })

/** Parses one block of `splitBlocks`. */
export function parseBlock(source: string): Token[] {
  return parser.lexer(source)
}
