/** One line of a memory file. */
export interface Fact {
  path: string
  /** The nearest heading above it, which may say whom or what it is about. */
  heading?: string
  /** Without its bullet and its pin. */
  text: string
  pinned: boolean
  /** Where its line starts and ends in the file. */
  start: number
  end: number
}

export const PIN = '📌'
const HEADING = /^ {0,3}#{1,6}\s+(.*)/
const LEAD = /^(\s*(?:(?:[-*+]|\d+[.)])\s+)?)(📌\uFE0F?\s*)?/u

export function factsIn({ path, text: file }: { path: string; text: string }): Fact[] {
  const facts: Fact[] = []
  let heading: string | undefined
  for (const { 0: line, index: start } of file.matchAll(/.+/g)) {
    const title = HEADING.exec(line)?.[1]
    if (title !== undefined) heading = title.trim()
    const [lead = '', , pin] = LEAD.exec(line) ?? []
    const text = line.slice(lead.length).trimEnd()
    if (title !== undefined || !/[\p{L}\p{N}]/u.test(text)) continue
    facts.push({ path, heading, text, pinned: pin !== undefined, start, end: start + line.length })
  }
  return facts
}

/** The file with this fact changed, or without it. Every other character stays. */
export function withFact(file: string, { start, end }: Fact, next: Pick<Fact, 'text' | 'pinned'> | undefined): string {
  if (!next) return file.slice(0, start) + file.slice(end).replace(/^(\r\n?|\n)/, '')
  const [, bullet = ''] = LEAD.exec(file.slice(start, end)) ?? []
  return `${file.slice(0, start)}${bullet}${next.pinned ? `${PIN} ` : ''}${next.text}${file.slice(end)}`
}

const factsByMemory = new WeakMap<object, Fact[]>()

/** All facts of one version's memory, in the order of its files. */
export function factsOf(memory: { path: string; text: string }[]): Fact[] {
  const facts = factsByMemory.get(memory) ?? memory.flatMap(factsIn)
  factsByMemory.set(memory, facts)
  return facts
}
