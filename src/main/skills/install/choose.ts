/**
 * Picks skills and plugins by name or by path. With none named, a source's only plugin or skill, or the skill at its
 * root, is meant. A plugin comes before a skill of the same name.
 */
export function choose<Skill extends { name: string; path: string; plugin?: object; partOf?: string }>(
  found: Skill[],
  wanted: string[],
): { chosen: Skill[]; unclear: string[] } {
  if (wanted.length === 0) {
    const whole = found.filter(({ partOf }) => !partOf)
    return { chosen: whole.length === 1 ? whole : whole.filter(({ path }) => path === ''), unclear: [] }
  }
  const chosen: Skill[] = []
  const unclear: string[] = []
  for (const word of wanted) {
    const atPath = found.find(({ path }) => (path || '.') === word)
    const named = found.filter(({ name }) => name === word.toLowerCase())
    const exact = named.find(({ plugin }) => plugin) ?? atPath
    const [match, another] = exact ? [exact] : named
    if (match && !another) chosen.push(match)
    else unclear.push(word)
  }
  return { chosen, unclear }
}
