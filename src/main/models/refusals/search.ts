/**
 * The fewest items that must be left out for a request to be accepted, as near the front of `groups` as they can be;
 * or nothing, if it is refused even without them all. It halves, so one item among n takes about log n tries.
 */
export async function leastToLeaveOut<Item>(
  groups: Item[][],
  isAcceptedWithout: (items: Item[]) => Promise<boolean>,
): Promise<Item[] | undefined> {
  /** Without `absent` it is refused, and without `items` too it is accepted. */
  async function narrow(absent: Item[], items: Item[]): Promise<Item[]> {
    if (items.length === 1) return items
    const half = Math.ceil(items.length / 2)
    const [front, back] = [items.slice(0, half), items.slice(half)]
    if (await isAcceptedWithout([...absent, ...front])) return narrow(absent, front)
    return narrowBoth(absent, front, back)
  }

  /** The same, where it is known that leaving out `front` is not enough. */
  async function narrowBoth(absent: Item[], front: Item[], back: Item[]): Promise<Item[]> {
    const needed = await narrow([...absent, ...front], back)
    if (!front.length || (await isAcceptedWithout([...absent, ...needed]))) return needed
    return [...(await narrow([...absent, ...needed], front)), ...needed]
  }

  const earlier: Item[] = []
  for (const group of groups) {
    if (await isAcceptedWithout([...earlier, ...group])) return narrowBoth([], earlier, group)
    earlier.push(...group)
  }
  return undefined
}
