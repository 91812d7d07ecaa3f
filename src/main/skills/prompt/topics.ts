import { STOP_WORDS } from '../../text/stop-words.ts'
import { compareText } from '../view/names.ts'

const TOPICS_KEPT = 80

/** The words that occur most often in skills' names, the commonest first. */
export function commonestWords(names: string[]): string[] {
  const words = names.flatMap((name) => name.toLowerCase().match(/\p{L}[\p{L}\d]{1,19}/gu) ?? [])
  return [...Map.groupBy(words, (word) => word)]
    .filter(([word]) => !STOP_WORDS.has(word) && !/^skills?$/.test(word))
    .sort((one, other) => other[1].length - one[1].length || compareText(one[0], other[0]))
    .slice(0, TOPICS_KEPT)
    .map(([word]) => word)
}
