import { stemmer } from 'stemmer'
import { IRREGULAR_WORDS } from '../../text/irregular-words.ts'
import { CHINESE_STOP_WORDS, STOP_WORDS } from '../../text/stop-words.ts'
import { indexable, isUnspaced, wordsOf } from '../../text/words.ts'
import { MAX_INDEXED_PREFIX } from '../search-text.ts'

/** Something to look for in the message index. */
export interface Term {
  /** An FTS5 query. */
  query: string
  /** What to mark in an excerpt. */
  text: string
  weight: number
  /** The words that it only refines. Where all of them are very common, it costs much and tells little. */
  refines?: string[]
}

const MAX_QUESTION_CHARS = 1000
const MAX_WORDS = 16
const TERM_WEIGHTS = { start: 0.3, pair: 0.3, character: 0.5 }
const ENDINGS = [
  '',
  ...'e s es ed d ing ings y ies ied er ers ion ions ation ations ment ments ly al ful ive'.split(' '),
]

const phrase = (text: string): string => `"${indexable(text)}"`

/** The words of a question, their starts, and the pairs in which they stand. A message may hold any of them. */
export function rankingTermsOf(question: string): Term[] {
  const words = splitWords(question.slice(0, MAX_QUESTION_CHARS))
  const isTelling = (word = ''): boolean => word !== '' && !STOP_WORDS.has(word) && !CHINESE_STOP_WORDS.has(word)
  const telling = words.filter(isTelling)
  const chosen = new Set([...new Set(telling.length > 0 ? telling : words)].slice(0, MAX_WORDS))
  const pairs = words.flatMap((word, at): Term[] => {
    const next = words[at + 1] ?? ''
    if (!chosen.has(word) || !chosen.has(next)) return []
    const text = isUnspaced(word) ? word + next : `${word} ${next}`
    return [
      { query: phrase(text), text, weight: TERM_WEIGHTS.pair, refines: isUnspaced(word) ? undefined : [word, next] },
    ]
  })
  const terms = [...[...chosen].flatMap(termsOfWord), ...pairs.slice(0, MAX_WORDS)]
  return [...new Map(terms.toReversed().map((term) => [term.query, term])).values()].reverse()
}

/** Chinese is cut by the system's dictionary. The index holds characters, so a word is found however its text was cut. */
function splitWords(question: string): string[] {
  const text = question.normalize('NFKC')
  if (!isUnspaced(text)) return wordsOf(text)
  return [...new Intl.Segmenter('zh', { granularity: 'word' }).segment(text)].flatMap(({ segment }) =>
    isUnspaced(segment) ? segment : wordsOf(segment),
  )
}

function termsOfWord(word: string): Term[] {
  if (isUnspaced(word)) {
    // The dictionary may have joined two words, as it does 猫叫 in 猫叫什么.
    const parts = word.length > 2 ? wordsOf(word) : Array.from(word).filter((one) => !CHINESE_STOP_WORDS.has(one))
    return [
      { query: phrase(word), text: word, weight: word.length > 1 ? 1 : TERM_WEIGHTS.character },
      ...parts.map((text) => ({ query: phrase(text), text, weight: TERM_WEIGHTS.start, refines: [word] })),
    ]
  }
  const whole = { query: `(${formsOf(word).map(phrase).join(' OR ')})`, text: word, weight: 1 }
  if (word.length < MAX_INDEXED_PREFIX || /\d/.test(word)) return [whole]
  // It finds related words, misspelt ones, and the inflections of other languages.
  const start = word.slice(0, MAX_INDEXED_PREFIX).toWellFormed()
  return [whole, { query: `${phrase(start)}*`, text: start, weight: TERM_WEIGHTS.start, refines: [word] }]
}

const FAMILIES = new Map(IRREGULAR_WORDS.flatMap((family) => family.map((form) => [stemmer(form), family] as const)))

/** All forms of an English word, since the index holds words as they were written. "What did I buy?" is answered by "bought". */
function formsOf(word: string): string[] {
  const [plain = word, ...irregular] = FAMILIES.get(stemmer(word)) ?? []
  return [...new Set([...sharingStemOf(word), ...sharingStemOf(plain), ...irregular])].sort()
}

function sharingStemOf(word: string): string[] {
  if (!/^[a-z]{3,}$/.test(word)) return [word]
  const stem = stemmer(word)
  const roots = [stem, stem.slice(0, -1), stem + stem.slice(-1), `${stem.slice(0, -1)}y`]
  const forms = roots.flatMap((root) => ENDINGS.map((ending) => root + ending))
  return [word, ...forms.filter((form) => stemmer(form) === stem)]
}
