import type { Excerpt } from '../../shared/contract/chats.ts'
import { prefixTermsOf } from '../text/search-terms.ts'
import { indexable } from '../text/words.ts'

/** One letter starts so many words that it would find everything. */
const MIN_PREFIX = 2
const THIRD_LETTERS = Array.from('abcdefghijklmnopqrstuvwxyz0123456789')
/** The index holds the starts of words from three letters to this many. Any other is looked up by reading all that begin so. */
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
  const [last = ''] = /[\p{L}\p{N}]*$/u.exec(spaced) ?? []
  const words = spaced.replace(/["\0]/g, ' ')
  if (last.length < MIN_PREFIX || last.length > maxPrefix) return `text : "${words}"`
  if (!/^[a-z\d]{2}$/i.test(last)) return `text : "${words}"*`
  return `text : ("${words}" OR ${THIRD_LETTERS.map((letter) => `"${words}${letter}"*`).join(' OR ')})`
}

/** How a chat's id stands in the index: as one word. */
export function chatToken(chatId: string): string {
  return Buffer.from(chatId).toString('hex')
}

export function chatFilterOf(chatIds: string[]): string {
  return `chat : (${chatIds.map((id) => `"${chatToken(id)}"`).join(' OR ')})`
}

/**
 * Where the longest term that occurs in `text` first does, at the start of a word if it ever is. The start of the text
 * if none occurs to the letter.
 */
export function locate(text: string, terms: string[]): { at: number; length: number } {
  const patterns = terms
    .toSorted((a, b) => b.length - a.length)
    .map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
  for (const pattern of [...patterns.map((one) => `(?<![a-z\\d])${one}`), ...patterns]) {
    const found = new RegExp(pattern, 'i').exec(text)
    if (found) return { at: found.index, length: found[0].length }
  }
  return { at: 0, length: 0 }
}

/** How many characters an excerpt shows on each side of its match. */
export interface Reach {
  before: number
  after: number
}

export function excerptOf(text: string, terms: string[], reach: Reach = { before: 30, after: 100 }): Excerpt {
  const { at, length } = locate(text, terms)
  const line = (from: number, to: number) => text.slice(Math.max(0, from), to).replace(/\s+/g, ' ').toWellFormed()
  const [from, to] = [at - reach.before, at + length + reach.after]
  return {
    before: (from > 0 ? '…' : '') + line(from, at).trimStart(),
    match: line(at, at + length),
    after: line(at + length, to).trimEnd() + (to < text.length ? '…' : ''),
  }
}

export function excerptText({ before, match, after }: Excerpt): string {
  return before + match + after
}
