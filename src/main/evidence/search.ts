/** How many more versions are tried when halving found none that passes. */
const EXTRA_TRIES = 8

/**
 * Finds a version that fails although the one before it passes, among `count` versions of which the last is known to
 * fail. `likelyGood` is tried first. `passes` may be asked about a version more than once.
 */
export async function findBreak(
  count: number,
  passes: (index: number) => Promise<boolean>,
  likelyGood?: number,
): Promise<number | undefined> {
  async function narrow(good: number, bad: number): Promise<number> {
    while (bad - good > 1) {
      const middle = Math.floor((good + bad) / 2)
      if (await passes(middle)) good = middle
      else bad = middle
    }
    return bad
  }

  const last = count - 1
  const start = likelyGood !== undefined && likelyGood < last && (await passes(likelyGood)) ? likelyGood : -1
  const found = await narrow(start, last)
  if (found > 0) return found

  // The agent may have been taught this and then lost it, both in a stretch that halving passed over.
  let bad = last
  for (let tries = 0, back = 1; tries < EXTRA_TRIES && back < count; tries++, back *= 2) {
    if (await passes(last - back)) return narrow(last - back, bad)
    bad = last - back
  }
  return undefined
}
