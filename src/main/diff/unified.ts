import type { LineEdit } from '../../shared/contract/agents.ts'
import { splitLines } from '../../shared/lines.ts'
import { addedBy, countLines, lineEdits, removedBy } from './lines.ts'

const CONTEXT_LINES = 3

export interface Comparison {
  name: string
  before: string
  after: string
}

export interface Patch {
  patch: string
  added: number
  removed: number
}

/** The unified diff of two texts. */
export function patchOf({ name, before, after }: Comparison): Patch {
  const [beforeLines, afterLines] = [splitLines(before), splitLines(after)]
  const edits = lineEdits(beforeLines, afterLines)
  // A line break in a file's name must not pass for lines of the diff.
  const label = /\p{Cc}/u.test(name) ? JSON.stringify(name) : name
  return { patch: `--- ${label}\n+++ ${label}\n${formatHunks(beforeLines, afterLines, edits)}`, ...countLines(edits) }
}

/** The body of a unified diff. Without `positions`, it is the same wherever in the file the change falls. */
export function formatHunks(before: string[], after: string[], edits: LineEdit[], { positions = true } = {}): string {
  const out: string[] = []
  const print = (sign: string, lines: string[]): void => {
    for (const line of lines) out.push(sign + (line.endsWith('\n') ? line : `${line}\n\\ No newline at end of file\n`))
  }
  const range = (start: number, count: number): string => `${count === 0 ? start : start + 1},${count}`
  for (const hunk of hunksOf(edits)) {
    const [first, last] = [hunk[0], hunk.at(-1)] as [LineEdit, LineEdit]
    const lead = Math.min(CONTEXT_LINES, first.beforeStart)
    const trail = Math.min(CONTEXT_LINES, before.length - last.beforeStart - last.beforeCount)
    const [a, b] = [first.beforeStart - lead, first.afterStart - lead]
    const [endA, endB] = [last.beforeStart + last.beforeCount + trail, last.afterStart + last.afterCount + trail]
    out.push(positions ? `@@ -${range(a, endA - a)} +${range(b, endB - b)} @@\n` : '@@\n')
    let at = a
    for (const edit of hunk) {
      print(' ', before.slice(at, edit.beforeStart))
      print('-', removedBy(edit, before))
      print('+', addedBy(edit, after))
      at = edit.beforeStart + edit.beforeCount
    }
    print(' ', before.slice(at, endA))
  }
  return out.join('')
}

/** Groups the edits whose context would touch. */
function hunksOf(edits: LineEdit[]): LineEdit[][] {
  const hunks: LineEdit[][] = []
  let end = -Infinity
  for (const edit of edits) {
    if (edit.beforeStart - end > 2 * CONTEXT_LINES) hunks.push([])
    hunks.at(-1)?.push(edit)
    end = edit.beforeStart + edit.beforeCount
  }
  return hunks
}
