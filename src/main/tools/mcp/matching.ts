import { createAnalyser } from '../../text/search-terms.ts'

/** A word in a name says more than one in a description. */
const NAME_WEIGHT = 3

interface Described {
  name: string
  description?: string
}

/** Indexes a server's tools or resources, and gives what finds those that share words with a query, best first. */
export function createMatcher<Item extends Described>(items: Item[]): (query: string) => Item[] {
  const analyse = createAnalyser()
  const termsOf = (text: string): string[] => analyse(text.replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' '))
  const weightsByTerm = new Map<string, Map<Item, number>>()
  for (const item of items) {
    const inName = termsOf(item.name)
    for (const term of new Set([...inName, ...termsOf(item.description ?? '')])) {
      const weights = weightsByTerm.get(term) ?? new Map<Item, number>()
      // Of two names that hold a word, the shorter is more about it.
      weightsByTerm.set(term, weights.set(item, inName.includes(term) ? NAME_WEIGHT + 1 / inName.length : 1))
    }
  }
  return (query) => {
    const scores = new Map<Item, number>()
    for (const term of new Set(termsOf(query))) {
      const weights = weightsByTerm.get(term) ?? new Map<Item, number>()
      const rarity = Math.log(1 + items.length / weights.size)
      for (const [item, weight] of weights) scores.set(item, (scores.get(item) ?? 0) + weight * rarity)
    }
    return [...scores].sort(([, one], [, other]) => other - one).map(([item]) => item)
  }
}
