import { FILE_HEADERS_ONLY, formatPatch, type StructuredPatch, structuredPatch } from 'diff'

/** Comparing gives up after this long, and shows the whole file as replaced. */
const DIFF_TIMEOUT_MS = 40

export function patchOf(
  name: string,
  before: string,
  after: string,
): { patch: string; added: number; removed: number } {
  const diff =
    structuredPatch(name, name, before, after, undefined, undefined, { context: 3, timeout: DIFF_TIMEOUT_MS }) ??
    wholeFile(name, before, after)
  const lines = diff.hunks.flatMap((hunk) => hunk.lines)
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length
  return { patch: formatPatch(diff, FILE_HEADERS_ONLY), added: count('+'), removed: count('-') }
}

function wholeFile(name: string, before: string, after: string): StructuredPatch {
  const marked = (text: string, sign: string): string[] =>
    (text ? text.replace(/\n$/, '').split('\n') : []).map((line) => sign + line)
  const [removed, added] = [marked(before, '-'), marked(after, '+')]
  const lines = [...removed, ...added]
  const hunk = { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines }
  return { oldFileName: name, newFileName: name, oldHeader: undefined, newHeader: undefined, hunks: [hunk] }
}
