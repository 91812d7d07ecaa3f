/** How many extra versions of each kind (reverts, and recent ones) are tried after the binary search. */
const EXTRA_TRIES = 8

export interface Hints {
  /** A version that probably passes. It is tried first. */
  likelyGood?: number
  /** The later versions that revert some of a version's change, oldest first. */
  revertsOf?(index: number): Promise<number[]>
}

/**
 * Finds the latest version that fails although the one before it passes, among `count` versions of which the last is
 * known to fail. `passes` may be asked about a version more than once.
 */
export async function findBreak(
  count: number,
  passes: (index: number) => Promise<boolean>,
  { likelyGood, revertsOf }: Hints = {},
): Promise<number | undefined> {
  const last = count - 1
  const recent = Array.from({ length: EXTRA_TRIES }, (_, tries) => last - 2 ** tries)
  const failing = new Set([last])
  async function isGood(index: number): Promise<boolean> {
    if (await passes(index)) return true
    failing.add(index)
    return false
  }
  async function narrow(start: number): Promise<number> {
    let [good, bad] = [start, Math.min(...failing.values().filter((index) => index > start))]
    while (bad - good > 1) {
      const middle = Math.floor((good + bad) / 2)
      if (await isGood(middle)) good = middle
      else bad = middle
    }
    return bad
  }
  async function firstGood(indexes: number[], after: number): Promise<number | undefined> {
    for (const index of indexes) if (index > after && index < last && (await isGood(index))) return index
    return undefined
  }

  let found = await narrow((await firstGood([likelyGood ?? -1], -1)) ?? -1)
  // A binary search can miss a short run of passing versions: one in which the agent had learnt the behaviour, or in
  // which the break had been reverted.
  for (;;) {
    const reverts = found === 0 ? [] : ((await revertsOf?.(found)) ?? [])
    if (found > 0 && reverts.length === 0) return found
    const good = await firstGood([...reverts.slice(-EXTRA_TRIES).toReversed(), ...recent], found || -1)
    if (good === undefined) return found || undefined
    found = await narrow(good)
  }
}
