import { STOP_WORDS } from '../../text/stop-words.ts'
import { compareText } from '../view/names.ts'

const TOPICS_KEPT = 80

/** A word of skills' names, and how often it occurs. */
export type Topic = [word: string, count: number]

/** One topic for each time that a word occurs. */
export function wordsIn(names: string[], count = 1): Topic[] {
  const words = names.flatMap((name) => name.toLowerCase().match(/\p{L}[\p{L}\d]{1,19}/gu) ?? [])
  return words.filter((word) => !STOP_WORDS.has(word) && !/^skills?$/.test(word)).map((word) => [word, count])
}

/** Adds up the counts of each word, and keeps the commonest. */
export function commonest(topics: Topic[]): Topic[] {
  const counts = new Map<string, number>()
  for (const [word, count] of topics) counts.set(word, (counts.get(word) ?? 0) + count)
  return [...counts]
    .filter(([, count]) => count > 0)
    .sort((one, other) => other[1] - one[1] || compareText(one[0], other[0]))
    .slice(0, TOPICS_KEPT)
}
