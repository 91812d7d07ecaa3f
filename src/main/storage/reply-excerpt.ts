import { Marked, type Token, type Tokens } from 'marked'
import cjkFriendly from 'marked-cjk-friendly'
import type { Excerpt } from '../../shared/contract/chats.ts'
import { excerptOf, locate, type Reach } from './search-text.ts'

/** Only this much on either side of a match is parsed, however long the reply. */
const AROUND_CHARS = 400

/**
 * Makes excerpts of Markdown as plain text. If the match is not in the visible text, as in a link's address, the markup
 * stays.
 */
export function createReplyExcerpts(): (markdown: string, terms: string[], reach?: Reach) => Excerpt {
  const marked = new Marked(cjkFriendly())
  return (markdown, terms, reach) => {
    const { at } = locate(markdown, terms)
    const from = Math.max(0, at - AROUND_CHARS)
    const fences = markdown.slice(0, from).match(/^ *```/gm) ?? []
    const nearby = (fences.length % 2 ? '```\n' : '') + markdown.slice(from, at + AROUND_CHARS)
    const shown = excerptOf(wordsOf(marked.lexer(nearby)), terms, reach)
    return shown.match ? shown : excerptOf(markdown, terms, reach)
  }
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
