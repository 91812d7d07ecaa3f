/** Each two letters in a row. Texts that share many are alike, in any script. */
export function pairsOf(letters: string): Set<string> {
  return new Set(Array.from({ length: letters.length - 1 }, (_, at) => letters.slice(at, at + 2)))
}
