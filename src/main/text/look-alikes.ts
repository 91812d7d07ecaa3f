import { pairsOf } from './letter-pairs.ts'

/** Characters that models and people type in place of one another, each with the plain form that they share. */
const PLAIN_FORMS: [RegExp, string][] = [
  [/\p{Zs}/u, ' '],
  [/[‘’‚‛′ʼ]/, "'"],
  [/[“”„‟″]/, '"'],
  [/[\u2010-\u2015\u2212]/, '-'],
  [/\p{Default_Ignorable_Code_Point}/u, ''],
]
/** The ellipsis, ligatures and full-width ASCII. Other compatibility forms differ in meaning: x² is not x2. */
const COMPATIBILITY_FORM = /[…\uFB00-\uFB06\uFF01-\uFF5E]/
/** Below this share of letter pairs in common, two texts do not look related. */
const MIN_SIMILARITY = 0.5

function plainForm(char: string): string {
  const known = PLAIN_FORMS.find(([pattern]) => pattern.test(char))
  return known ? known[1] : char.normalize(COMPATIBILITY_FORM.test(char) ? 'NFKD' : 'NFD')
}

/** Texts that look the same give the same result. Each character is folded alone, so the parts add up to the whole. */
export function foldLookAlikes(text: string): string {
  return text.replaceAll(/\P{ASCII}/gu, plainForm)
}

function letterPairs(text: string): Set<string> {
  return pairsOf(` ${foldLookAlikes(text).trim().toLowerCase()} `)
}

/** The candidates that resemble `wanted`, the closest first, by the Dice coefficient of their letter pairs. */
export function nearest(wanted: string, candidates: Iterable<string>): string[] {
  const pairs = letterPairs(wanted)
  const found: { candidate: string; similarity: number }[] = []
  for (const candidate of candidates) {
    const others = letterPairs(candidate)
    const similarity = (2 * pairs.intersection(others).size) / (pairs.size + others.size)
    if (similarity >= MIN_SIMILARITY) found.push({ candidate, similarity })
  }
  return found.sort((one, other) => other.similarity - one.similarity).map(({ candidate }) => candidate)
}

/** A JSON string in which the characters that are easily mistyped are escaped, so that a model can copy it. */
export function spellOut(text: string): string {
  const escaped = (char: string): string =>
    char.replaceAll(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
  return JSON.stringify(text).replaceAll(/\P{ASCII}/gu, (char) =>
    /^\p{ASCII}*$|\p{M}/u.test(plainForm(char)) ? escaped(char) : char,
  )
}
