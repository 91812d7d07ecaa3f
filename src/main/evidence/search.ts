/** How many more versions are tried, in each way, where halving may have missed one that passes. */
const EXTRA_TRIES = 8

export interface Hints {
  /** Tried first. */
  likelyGood?: number
  /** The later versions that take back some of a version's change, oldest first. */
  takeBacksOf?(index: number): Promise<number[]>
}

/**
 * Finds the latest version that fails although the one before it passes, among `count` versions of which the last is
 * known to fail. `passes` may be asked about a version more than once.
 */
export async function findBreak(
  count: number,
  passes: (index: number) => Promise<boolean>,
  { likelyGood, takeBacksOf }: Hints = {},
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
  // Halving passes over short stretches: one in which the agent had learnt this, or in which the break was taken back.
  for (;;) {
    const takeBacks = found === 0 ? [] : ((await takeBacksOf?.(found)) ?? [])
    if (found > 0 && takeBacks.length === 0) return found
    const good = await firstGood([...takeBacks.slice(-EXTRA_TRIES).toReversed(), ...recent], found || -1)
    if (good === undefined) return found || undefined
    found = await narrow(good)
  }
}
