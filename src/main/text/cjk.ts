const UNSPACED_RUN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]+/gu

/**
 * Rewrites Chinese, Japanese, Korean and Thai as overlapping pairs of characters with spaces between, so that an
 * index of words finds 咖啡 inside a sentence. Unlike a dictionary, pairs cut a text and a query alike.
 */
export function pairCjk(text: string): string {
  return text.replace(UNSPACED_RUN, (run) => {
    const characters = Array.from(run)
    const pairs = characters.slice(1).map((character, index) => `${characters[index]}${character}`)
    return ` ${pairs.join(' ') || run} `
  })
}
