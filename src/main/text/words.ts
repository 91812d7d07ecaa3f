/** Chinese, Japanese, Korean and Thai, in which no space marks where a word ends. */
const UNSPACED_RUN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]+/gu
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu

export function isUnspaced(text: string): boolean {
  return text.search(UNSPACED_RUN) >= 0
}

/** Folds full-width forms, and puts spaces around the pieces that `cut` makes of each run of an unspaced script. */
function cutRuns(text: string, cut: (characters: string[]) => string): string {
  return /\P{ASCII}/u.test(text)
    ? text.normalize('NFKC').replace(UNSPACED_RUN, (run) => ` ${cut(Array.from(run))} `)
    : text
}

function inPairs(characters: string[]): string {
  const pairs = characters.slice(1).map((character, index) => `${characters[index]}${character}`)
  return pairs.join(' ') || characters.join('')
}

/**
 * A text's words in order, in lower case. An unspaced script gives overlapping pairs of characters, so that 咖啡 is
 * found inside a sentence. Unlike a dictionary, pairs cut a text and a query alike.
 */
export function wordsOf(text: string): string[] {
  return cutRuns(text, inPairs).toLowerCase().match(WORD) ?? []
}

/**
 * Makes each character of an unspaced script a word, for an index in which a query is a phrase of characters.
 * Chats are stored indexed this way, so a change here needs a migration.
 */
export function indexable(text: string): string {
  return cutRuns(text, (characters) => characters.join(' '))
}
