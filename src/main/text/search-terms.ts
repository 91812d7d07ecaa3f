import { stemmer } from 'stemmer'
import { pairCjk } from './cjk.ts'
import { STOP_WORDS } from './stop-words.ts'

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu
const MAX_WORD_LENGTH = 40
const MAX_REMEMBERED_WORDS = 100_000

/** Makes the function that turns a text or a query into search terms: folded, stemmed, and in order. */
export function createAnalyser(): (text: string) => string[] {
  const stems = new Map<string, string>()
  function termOf(word: string): string {
    let term = stems.get(word)
    if (term === undefined) {
      if (stems.size > MAX_REMEMBERED_WORDS) stems.clear()
      term = STOP_WORDS.has(word) || word.length > MAX_WORD_LENGTH ? '' : stemmer(word)
      stems.set(word, term)
    }
    return term
  }
  return (text) => (fold(text).match(WORD) ?? []).map(termOf).filter(Boolean)
}

/** Drops case, accents and full-width forms, and keeps the languages C++ and C# apart from C. */
function fold(text: string): string {
  const plain = /\P{ASCII}/u.test(text)
    ? pairCjk(
        text
          .normalize('NFKD')
          .replace(/[\u0300-\u036f]/g, '')
          .normalize(),
      )
    : text
  return plain
    .toLowerCase()
    .replace(/\bc\+\+/g, 'cpp')
    .replace(/\b([cf])#/g, '$1sharp')
}
