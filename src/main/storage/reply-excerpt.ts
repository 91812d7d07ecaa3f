import type { Excerpt } from '../../shared/contract/chats.ts'
import { plainTextOf } from '../text/plain-text.ts'
import { excerptOf, locate, type Reach } from './search-text.ts'

/** Only this much on either side of a match is parsed, however long the reply. */
const AROUND_CHARS = 400

/**
 * An excerpt of Markdown as plain text. If the match is not in the visible text, as in a link's address, the markup
 * stays.
 */
export function replyExcerptOf(markdown: string, terms: string[], reach?: Reach): Excerpt {
  const { at } = locate(markdown, terms)
  const from = Math.max(0, at - AROUND_CHARS)
  const fences = markdown.slice(0, from).match(/^ *```/gm) ?? []
  const nearby = (fences.length % 2 ? '```\n' : '') + markdown.slice(from, at + AROUND_CHARS)
  const shown = excerptOf(plainTextOf(nearby), terms, reach)
  return shown.match ? shown : excerptOf(markdown, terms, reach)
}
