import { diffArrays } from 'diff'
import { foldLookAlikes, nearest } from '../../text/look-alikes.ts'

/** Words, runs of dots, and single characters: no token ends inside what one look-alike stands for. */
const TOKEN = /[\p{L}\p{N}\p{M}]+|[.…．]+|[^]\p{M}*/gu
/** An accent, or the vowel or last consonant of a Korean syllable. */
const CONTINUES_LETTER = /^[\p{M}\u1160-\u11FF]/u
const MAX_CHANGED_TOKENS = 4000
const MAX_SHOWN_LINE = 500

const fold = (text: string): string => foldLookAlikes(text.replaceAll('\r\n', '\n'))

/** Where `wanted` stands in the folded text, when look-alike characters count as equal. */
export function findLookAlikes(text: string, wanted: string): number[] {
  const [folded, needle] = [fold(text), fold(wanted)]
  const starts: number[] = []
  if (!needle || CONTINUES_LETTER.test(needle)) return starts
  for (let at = folded.indexOf(needle); at >= 0; at = folded.indexOf(needle, at + needle.length)) {
    if (!CONTINUES_LETTER.test(folded.slice(at + needle.length, at + needle.length + 2))) starts.push(at)
  }
  return starts
}

/**
 * Makes the change from `older` to `newer` at each of `starts`. What the two have in common keeps the file's own
 * characters, so that an edit does not straighten a quote that it only mentions. Nothing if that cannot be done.
 */
export function replaceLookAlikes(
  text: string,
  starts: number[],
  { older, newer, lineEnd }: { older: string; newer: string; lineEnd: string },
): string | undefined {
  const parts = diffArrays(older.match(TOKEN) ?? [], newer.match(TOKEN) ?? [], { maxEditLength: MAX_CHANGED_TOKENS })
  if (!parts) return undefined
  const result: string[] = []
  let at = 0
  let foldedAt = 0
  /** Reads on until `end` in the folded text, and over any invisible characters there. */
  const readTo = (end: number): string => {
    const start = at
    while (at < text.length) {
      const char = text.startsWith('\r\n', at) ? '\r\n' : String.fromCodePoint(text.codePointAt(at) ?? 0)
      const { length } = char < '\x80' ? '.' : foldLookAlikes(char)
      if (foldedAt + length > end) break
      at += char.length
      foldedAt += length
    }
    return text.slice(start, at)
  }
  for (const start of starts) {
    let end = start
    result.push(readTo(end))
    for (const { value, added, removed } of parts) {
      // The match starts or ends inside one character, such as at one dot of an ellipsis.
      if (foldedAt !== end) return undefined
      if (added) result.push(value.join('').replaceAll('\n', lineEnd))
      else {
        end += fold(value.join('')).length
        const original = readTo(end)
        if (!removed) result.push(original)
      }
    }
    if (foldedAt !== end) return undefined
  }
  return result.join('') + text.slice(at)
}

/** Shows the line of the file that is closest to the first line of `wanted` that it lacks. */
export function nearestLine(text: string, wanted: string): string | undefined {
  const lines = text.split(/\r?\n/)
  const plain = lines.join('\n')
  const lacking = wanted.split('\n', 200).find((line) => !plain.includes(line))
  // A line is shown whole or not at all, because a secret that is cut in two would not be redacted.
  const [line] = lacking ? nearest(lacking, new Set(lines.filter(({ length }) => length <= MAX_SHOWN_LINE))) : []
  if (line === undefined) return undefined
  return `The nearest is line ${lines.indexOf(line) + 1}:\n${line}`
}
