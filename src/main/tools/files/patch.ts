import { FILE_HEADERS_ONLY, formatPatch, type StructuredPatch, structuredPatch } from 'diff'

/** Comparing gives up after this long, and shows all from the first change to the last as replaced. */
const DIFF_TIMEOUT_MS = 100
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

export function patchOf({ name, before, after }: Comparison): Patch {
  const { start, end } = sharedEnds(before, after)
  const [older, newer] = [before.slice(start, before.length - end), after.slice(start, after.length - end)]
  const options = { context: CONTEXT_LINES, timeout: DIFF_TIMEOUT_MS }
  const diff =
    structuredPatch(name, name, older, newer, undefined, undefined, options) ?? allReplaced(name, older, newer)
  let skipped = 0
  for (let at = 0; at < start; at = before.indexOf('\n', at) + 1) skipped++
  for (const hunk of diff.hunks) {
    hunk.oldStart += skipped
    hunk.newStart += skipped
  }
  const lines = diff.hunks.flatMap((hunk) => hunk.lines)
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length
  return { patch: formatPatch(diff, FILE_HEADERS_ONLY), added: count('+'), removed: count('-') }
}

/** How many characters at each end, in whole lines, need no comparing. A small edit of a large file stays quick. */
function sharedEnds(before: string, after: string): { start: number; end: number } {
  const shorter = Math.min(before.length, after.length)
  let start = 0
  while (start < shorter && before.charCodeAt(start) === after.charCodeAt(start)) start++
  let end = 0
  while (
    end < shorter - start &&
    before.charCodeAt(before.length - end - 1) === after.charCodeAt(after.length - end - 1)
  )
    end++
  let stop = before.length - end
  for (let line = 0; line <= CONTEXT_LINES; line++) {
    start = start > 1 ? before.lastIndexOf('\n', start - 2) + 1 : 0
    stop = before.indexOf('\n', stop) + 1 || before.length
  }
  return { start, end: before.length - stop }
}

function allReplaced(name: string, before: string, after: string): StructuredPatch {
  const marked = (text: string, sign: string): string[] =>
    (text ? text.replace(/\n$/, '').split('\n') : []).map((line) => sign + line)
  const [removed, added] = [marked(before, '-'), marked(after, '+')]
  const lines = [...removed, ...added]
  const hunk = { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines }
  return { oldFileName: name, newFileName: name, oldHeader: undefined, newHeader: undefined, hunks: [hunk] }
}
