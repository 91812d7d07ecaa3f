import { diffArrays } from 'diff'
import type { LineEdit } from '../../shared/contract/agents.ts'

/** The search takes time by the square of this. Past it, the lines in question count as one replaced block. */
const MAX_MOVED_LINES = 1000

export function lineEdits(before: string[], after: string[]): LineEdit[] {
  const edits: LineEdit[] = []
  let [a, b] = [0, 0]
  const ends: [number, number] = [before.length, after.length]
  for (const [nextA, nextB] of [...commonLines(before, after), ends]) {
    if (nextA > a || nextB > b)
      edits.push({ beforeStart: a, beforeCount: nextA - a, afterStart: b, afterCount: nextB - b })
    ;[a, b] = [nextA + 1, nextB + 1]
  }
  return edits
}

/** The positions, in both texts, of the lines that stay. */
function commonLines(before: string[], after: string[]): [number, number][] {
  const shorter = Math.min(before.length, after.length)
  let [head, tail] = [0, 0]
  while (head < shorter && before[head] === after[head]) head++
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++

  // A line that only one side has cannot stay. Leaving those out makes even a whole rewrite quick.
  const candidates = (lines: string[], other: string[]): number[] => {
    const shared = new Set(other.slice(head, other.length - tail))
    return [...lines.keys()].slice(head, lines.length - tail).filter((at) => shared.has(lines[at] as string))
  }
  const [left, right] = [candidates(before, after), candidates(after, before)]
  const runs = diffArrays(left, right, {
    comparator: (a, b) => before[a] === after[b],
    maxEditLength: MAX_MOVED_LINES,
  })

  const common = Array.from({ length: head }, (_, at): [number, number] => [at, at])
  let [a, b] = [0, 0]
  for (const { added, removed, count } of runs ?? []) {
    if (!added && !removed)
      for (let at = 0; at < count; at++) common.push([left[a + at] as number, right[b + at] as number])
    if (!added) a += count
    if (!removed) b += count
  }
  for (let at = tail; at > 0; at--) common.push([before.length - at, after.length - at])
  return common
}

export const addedBy = (edit: LineEdit, after: string[]): string[] =>
  after.slice(edit.afterStart, edit.afterStart + edit.afterCount)

export const removedBy = (edit: LineEdit, before: string[]): string[] =>
  before.slice(edit.beforeStart, edit.beforeStart + edit.beforeCount)

export function countLines(edits: LineEdit[]): { added: number; removed: number } {
  return {
    added: edits.reduce((sum, edit) => sum + edit.afterCount, 0),
    removed: edits.reduce((sum, edit) => sum + edit.beforeCount, 0),
  }
}
