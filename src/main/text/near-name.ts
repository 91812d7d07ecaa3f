/** A name without its letter case, spaces and punctuation. */
export function looseName(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')
}

/** The name after any namespace, as in `superpowers:writing-plans`, `functions.bash` or `mcp__github__search`. */
function unqualified(name: string): string {
  return looseName(name.split(/[:./]|__/).at(-1) ?? '')
}

/**
 * What a model meant by `wanted`: the exact matches, or else those that differ only in case and punctuation, or else
 * those that differ in a namespace that one side lacks.
 */
export function nearMatches<Item>(wanted: string, items: Item[], namesOf: (item: Item) => string[]): Item[] {
  const [loose, bare] = [looseName(wanted.trim().replace(/^mcp__/, '')), unqualified(wanted)]
  const tests: ((name: string) => boolean)[] = [
    (name) => name === wanted,
    (name) => looseName(name) === loose,
    (name) => looseName(name) === bare || unqualified(name) === loose,
  ]
  for (const test of bare ? tests : []) {
    const matches = items.filter((item) => namesOf(item).some(test))
    if (matches.length > 0) return matches
  }
  return []
}
