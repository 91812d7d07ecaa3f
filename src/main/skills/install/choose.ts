/** Picks skills by name or by path. With none named, a source's only skill, or the one at its root, is meant. */
export function choose<Skill extends { name: string; path: string }>(
  found: Skill[],
  wanted: string[],
): { chosen: Skill[]; unclear: string[] } {
  if (wanted.length === 0) {
    return { chosen: found.length === 1 ? found : found.filter(({ path }) => path === ''), unclear: [] }
  }
  const chosen: Skill[] = []
  const unclear: string[] = []
  for (const word of wanted) {
    const atPath = found.find(({ path }) => (path || '.') === word)
    const [match, another] = atPath ? [atPath] : found.filter(({ name }) => name === word.toLowerCase())
    if (match && !another) chosen.push(match)
    else unclear.push(word)
  }
  return { chosen, unclear }
}
