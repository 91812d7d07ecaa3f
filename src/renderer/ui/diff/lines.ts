import { diffArrays, parsePatch } from 'diff'

/** `text` keeps its line end. A line has the numbers of the sides that it is on. */
export interface Line {
  kind: 'same' | 'removed' | 'added'
  text: string
  before?: number
  after?: number
  /** The line that this one replaces or is replaced by. */
  partner?: string
}

/** Past this many moved or repeated lines, the file is shown as rewritten rather than searched for longer. */
const MAX_EDITS = 1000

const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? []

export function compareLines(beforeText: string, afterText: string): Line[] {
  const before = splitLines(beforeText)
  const after = splitLines(afterText)
  const lines: Line[] = []
  let [left, right] = [0, 0]
  for (const [keptLeft, keptRight] of [...keptLines(before, after), [before.length, after.length]]) {
    while (left < keptLeft) lines.push({ kind: 'removed', text: before[left], before: ++left })
    while (right < keptRight) lines.push({ kind: 'added', text: after[right], after: ++right })
    if (left < before.length) lines.push({ kind: 'same', text: before[left], before: ++left, after: ++right })
  }
  return pairUp(lines)
}

/** The positions on both sides of the lines that stay. */
function keptLines(before: string[], after: string[]): [number, number][] {
  // The search is quadratic in the number of edits, so lines that cannot match are left out of it.
  const shared = (side: string[], other: Set<string>): number[] =>
    side.flatMap((text, index) => (other.has(text) ? index : []))
  const left = shared(before, new Set(after))
  const right = shared(after, new Set(before))
  const runs = diffArrays(left, right, {
    comparator: (one, other) => before[one] === after[other],
    maxEditLength: MAX_EDITS,
  })
  const kept: [number, number][] = []
  let [atLeft, atRight] = [0, 0]
  for (const { added, removed, count } of runs ?? []) {
    if (added) atRight += count
    else if (removed) atLeft += count
    else for (let step = 0; step < count; step++) kept.push([left[atLeft++], right[atRight++]])
  }
  return kept
}

/** The lines of a unified diff. Text that is not one is shown as it is. */
export function patchLines(patch: string): Line[] {
  const lines: Line[] = []
  const hunks = hunksOf(patch)
  if (hunks.length === 0) return compareLines('', patch).map((line) => ({ ...line, kind: 'same' }))
  for (const hunk of hunks) {
    let [before, after] = [hunk.oldStart, hunk.newStart]
    for (const [index, line] of hunk.lines.entries()) {
      const text = line.slice(1) + (hunk.lines[index + 1]?.startsWith('\\') ? '' : '\n')
      if (line.startsWith('-')) lines.push({ kind: 'removed', text, before: before++ })
      else if (line.startsWith('+')) lines.push({ kind: 'added', text, after: after++ })
      else if (!line.startsWith('\\')) lines.push({ kind: 'same', text, before: before++, after: after++ })
    }
  }
  return pairUp(lines)
}

function hunksOf(patch: string): ReturnType<typeof parsePatch>[number]['hunks'] {
  try {
    return parsePatch(patch).flatMap((file) => file.hunks)
  } catch {
    return []
  }
}

/** Splits lines into unchanged ones and runs of changed ones. */
export function* blocksOf(lines: readonly Line[]): Generator<Line[]> {
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    if (lines[start].kind !== 'same') while (end < lines.length && lines[end].kind !== 'same') end++
    yield lines.slice(start, end)
  }
}

function pairUp(lines: Line[]): Line[] {
  for (const block of blocksOf(lines)) {
    const added = block.filter((line) => line.kind === 'added')
    for (const [index, removed] of block.filter((line) => line.kind === 'removed').entries()) {
      if (index >= added.length) break
      removed.partner = added[index].text
      added[index].partner = removed.text
    }
  }
  return lines
}
