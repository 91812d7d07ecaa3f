const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)

/** The lines that `after` adds. Nothing if it has lost or reworded one, which no addition could put right. */
export function addedLines(before: string, after: string): string[] | undefined {
  if (before === after) return []
  const [old, now] = [new Set(linesOf(before)), new Set(linesOf(after))]
  return old.isSubsetOf(now) ? [...now.difference(old)] : undefined
}

/** The paragraphs that hold the added lines, since a line of instructions says little alone. */
export function addedParagraphs(before: string, after: string): string[] | undefined {
  const added = new Set(addedLines(before, after))
  if (added.size === 0) return undefined
  return after.split(/\n\s*\n/).filter((paragraph) => linesOf(paragraph).some((line) => added.has(line)))
}
