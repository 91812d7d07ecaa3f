import { parsePatch } from 'diff'
import type { LineEdit } from '../../../shared/contract/agents.ts'
import { tryOr } from '../../../shared/errors.ts'
import { splitLines } from '../../../shared/lines.ts'

/** `text` keeps its line end. A line has the numbers of the sides that it is on. */
export interface Line {
  kind: 'same' | 'removed' | 'added'
  text: string
  before?: number
  after?: number
  /** The line that this one replaces or is replaced by. */
  partner?: string
}

export function editedLines(beforeText: string, afterText: string, edits: readonly LineEdit[]): Line[] {
  const [before, after] = [splitLines(beforeText), splitLines(afterText)]
  const end = { beforeStart: before.length, beforeCount: 0, afterCount: 0 }
  const lines: Line[] = []
  let [left, right] = [0, 0]
  for (const { beforeStart, beforeCount, afterCount } of [...edits, end]) {
    for (const text of before.slice(left, beforeStart))
      lines.push({ kind: 'same', text, before: ++left, after: ++right })
    for (const text of before.slice(left, left + beforeCount)) lines.push({ kind: 'removed', text, before: ++left })
    for (const text of after.slice(right, right + afterCount)) lines.push({ kind: 'added', text, after: ++right })
  }
  return pairUp(lines)
}

/** The lines of a unified diff. Text that is not one is shown as it is. */
export function patchLines(patch: string): Line[] {
  const lines: Line[] = []
  const hunks = tryOr(() => parsePatch(patch), []).flatMap((file) => file.hunks)
  if (hunks.length === 0) return editedLines(patch, patch, [])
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

/** Splits lines into unchanged ones and runs of changed ones. */
export function* blocksOf(lines: readonly Line[]): Generator<Line[]> {
  for (let start = 0, end = 1; start < lines.length; start = end++) {
    if (lines[start]?.kind !== 'same') while (end < lines.length && lines[end]?.kind !== 'same') end++
    yield lines.slice(start, end)
  }
}

function pairUp(lines: Line[]): Line[] {
  for (const block of blocksOf(lines)) {
    const added = block.filter((line) => line.kind === 'added')
    for (const [index, removed] of block.filter((line) => line.kind === 'removed').entries()) {
      const replacement = added[index]
      if (!replacement) break
      removed.partner = replacement.text
      replacement.partner = removed.text
    }
  }
  return lines
}
