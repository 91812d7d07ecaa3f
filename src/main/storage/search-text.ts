import type { SearchHit } from '../../shared/contract/chats.ts'
import { prefixTermsOf } from '../text/search-terms.ts'
import { indexable } from '../text/words.ts'

/** A shorter prefix matches so many words that the query would be slow. */
const MIN_PREFIX = 3
/** The index holds the starts of words up to this length. A longer one is looked up by reading all that begin so. */
export const MAX_INDEXED_PREFIX = 5
const MAX_TERMS = 32

/** What a person typed, as the pieces that must all be present. Quotation marks hold a phrase together. */
export function termsOf(query: string): string[] {
  const terms = [...query.normalize('NFKC').matchAll(/["“]([^"”]+)["”]|\S+/g)].map(([word, quoted]) => quoted ?? word)
  return terms.filter((term) => /[\p{L}\p{N}]/u.test(term)).slice(0, MAX_TERMS)
}

/** What a model wrote, as pieces of which any may be present: words, their starts, and pairs of characters. */
export function looseTermsOf(query: string): string[] {
  return prefixTermsOf(query, MAX_INDEXED_PREFIX).slice(0, 3 * MAX_TERMS)
}

/** An FTS5 phrase in which nothing that was typed can act as syntax. Its last word may be only the start of one. */
export function phraseOf(term: string, maxPrefix: number = Infinity): string {
  const spaced = indexable(term)
  const { length } = /[\p{L}\p{N}]*$/u.exec(spaced)?.[0] ?? ''
  return `text : "${spaced.replace(/["\0]/g, ' ')}"${length >= MIN_PREFIX && length <= maxPrefix ? '*' : ''}`
}

/** How a chat's id stands in the index: as one word. */
export function chatToken(chatId: string): string {
  return Buffer.from(chatId).toString('hex')
}

export function chatFilterOf(chatIds: string[]): string {
  return `chat : (${chatIds.map((id) => `"${chatToken(id)}"`).join(' OR ')})`
}

/** Where the longest term that occurs in `text` first does; the start of the text if none does to the letter. */
export function locate(text: string, terms: string[]): { at: number; length: number } {
  for (const term of terms.toSorted((a, b) => b.length - a.length)) {
    const found = new RegExp(term.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i').exec(text)
    if (found) return { at: found.index, length: found[0].length }
  }
  return { at: 0, length: 0 }
}

export function excerptOf(text: string, terms: string[]): SearchHit['excerpt'] {
  const { at, length } = locate(text, terms)
  const line = (from: number, to: number) => text.slice(Math.max(0, from), to).replace(/\s+/g, ' ').toWellFormed()
  const [from, to] = [at - 30, at + length + 100]
  return {
    before: (from > 0 ? '…' : '') + line(from, at).trimStart(),
    match: line(at, at + length),
    after: line(at + length, to).trimEnd() + (to < text.length ? '…' : ''),
  }
}
