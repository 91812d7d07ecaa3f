import { stemmer } from 'stemmer'
import { STOP_WORDS } from './stop-words.ts'
import { wordsOf } from './words.ts'

const MAX_WORD_LENGTH = 40
const MAX_REMEMBERED_WORDS = 100_000
/** A shorter start of a word would match too many others. */
const MIN_STEM = 4

/** Makes the function that turns a text or a query into terms for an index of stems: folded, stemmed, and in order. */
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
  return (text) => wordsOf(fold(text)).map(termOf).filter(Boolean)
}

/** Drops accents, and keeps the languages C++ and C# apart from C. */
function fold(text: string): string {
  return text
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/\bc\+\+/gi, 'cpp')
    .replace(/\b([cf])#/gi, '$1sharp')
}

/** Turns a query into terms for an index of whole words: each word, its stem, and a prefix of that. Any may match. */
export function prefixTermsOf(query: string, prefixLength: number): string[] {
  const words = wordsOf(query)
  // Ranking by a word that most texts hold costs much and tells nothing.
  const telling = words.filter((word) => !STOP_WORDS.has(word))
  const terms = (telling.length > 0 ? telling : words).flatMap((word) => {
    // A stem need not be the start of its word: that of "deploying" is "deploi".
    const stem = word.slice(0, Math.max(MIN_STEM, stemmer(word).length))
    return [word, stem.toWellFormed(), stem.slice(0, prefixLength).toWellFormed()]
  })
  return [...new Set(terms)]
}
