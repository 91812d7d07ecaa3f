import { Marked, type Token, type Tokens } from 'marked'
import cjkFriendly from 'marked-cjk-friendly'

let marked: Marked | undefined

/** The words that Markdown shows, for a place that cannot draw it. */
export function plainTextOf(markdown: string): string {
  marked ??= new Marked(cjkFriendly())
  return wordsOf(marked.lexer(markdown))
}

function wordsOf(tokens: Token[]): string {
  return tokens.map(wordsIn).join('')
}

function wordsIn(token: Token): string {
  if (token.type === 'list') return (token as Tokens.List).items.map((item) => `${wordsOf(item.tokens)}\n`).join('')
  if (token.type === 'table') {
    const { header, rows } = token as Tokens.Table
    return [header, ...rows].map((cells) => `${cells.map((cell) => wordsOf(cell.tokens)).join(' · ')}\n`).join('')
  }
  const words = 'tokens' in token && token.tokens ? wordsOf(token.tokens) : 'text' in token ? String(token.text) : ' '
  return ['heading', 'paragraph', 'code'].includes(token.type) ? `${words}\n` : words
}
