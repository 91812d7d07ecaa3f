import { diff3Merge, diffIndices } from 'node-diff3'
import { splitLines } from '../../shared/lines.ts'
import { lineEdits, removedBy } from './lines.ts'
import { type Conflict, narrowConflict } from './list-merge.ts'

export interface Merge {
  base: string
  ours: string
  theirs: string
  /** Settles a conflict for one side, in place of markers. `conflict` still tells that there was one. */
  prefer?: 'ours' | 'theirs'
  /** For lists in prose: where both sides only add lines at one place, keep both. */
  keepBothAdditions?: boolean
}

/** diff3's search can take time by the lines of a text times the lines that moved in it. */
const MAX_SEARCH = 10_000_000

export const hasConflictMarkers = (text: string): boolean => /^(<{7} current|>{7} proposed)\r?$/m.test(text)

/** A three-way merge by lines. */
export function mergeText(merge: Merge): { text: string; conflict: boolean } {
  const { base, ours, theirs } = merge
  if (base === ours || ours === theirs) return { text: theirs, conflict: false }
  if (base === theirs) return { text: ours, conflict: false }

  // Line endings, the BOM and the last newline are merged apart from the lines, so an editor's habits never conflict.
  const has = (trait: (text: string) => boolean): boolean => trait(trait(ours) === trait(base) ? theirs : ours)
  const isCrlf = (text: string): boolean => text.includes('\r\n') && !/(?<!\r)\n/.test(text)
  const linesOf = (text: string): string[] => {
    const plain = (isCrlf(text) ? text.replaceAll('\r\n', '\n') : text).replace(/^\uFEFF/, '')
    return splitLines(plain && !plain.endsWith('\n') ? `${plain}\n` : plain)
  }
  const whole = { a: linesOf(ours), o: linesOf(base), b: linesOf(theirs) }
  const isSearchable = [whole.a, whole.b].every((side) => searchSize(whole.o, side) <= MAX_SEARCH)
  const regions = isSearchable ? diff3Merge(whole.a, whole.o, whole.b) : [{ conflict: whole }]
  let conflict = false
  const lines = regions.flatMap((region) => {
    if (!region.conflict) return region.ok
    const both = isSearchable && sideBySide(region.conflict, merge)
    if (both) return both
    return (merge.keepBothAdditions ? narrowConflict(region.conflict) : [region.conflict]).flatMap((part) => {
      if ('ok' in part) return part.ok
      conflict = true
      if (merge.prefer) return merge.prefer === 'ours' ? part.a : part.b
      return ['<<<<<<< current\n', ...part.a, '=======\n', ...part.b, '>>>>>>> proposed\n']
    })
  })
  let text = lines.join('')
  if (has((one) => one !== '' && !one.endsWith('\n'))) text = text.replace(/\n$/, '')
  if (has(isCrlf)) text = text.replace(/\r?\n/g, '\r\n')
  return { text: has((one) => one.startsWith('\uFEFF')) ? `\uFEFF${text}` : text, conflict }
}

function searchSize(base: string[], side: string[]): number {
  const kept = new Set(side)
  const moved = lineEdits(base, side).flatMap((edit) => removedBy(edit, base).filter((line) => kept.has(line)))
  return moved.length * side.length
}

/**
 * To diff3, changes to neighbouring lines conflict. Rules and memories are one a line, and taking back one must not
 * clash with the next, so both sides' changes stand here unless they touch the same line.
 */
function sideBySide({ a, o, b }: Conflict, { keepBothAdditions }: Merge): string[] | undefined {
  const changes = [...diffIndices(o, a), ...diffIndices(o, b)]
    .map(({ buffer1: [start, count], buffer2Content: lines }) => ({ start, end: start + count, lines }))
    .sort((x, y) => x.start - y.start || x.end - y.end)
  const parts: string[][] = []
  let last = { start: -1, end: 0, lines: [] as string[] }
  for (const change of changes) {
    const { start, end, lines } = change
    if (start === last.start && end === last.end) {
      if (lines.join('') === last.lines.join('')) continue
      if (start !== end || !keepBothAdditions) return undefined
      // Lines that both additions start with, such as a heading, are kept once.
      const differs = lines.findIndex((line, at) => line !== last.lines[at])
      if (differs >= 0) parts.push(lines.slice(differs))
    } else if (start < last.end) return undefined
    else parts.push(o.slice(last.end, start), lines)
    last = change
  }
  return [...parts, o.slice(last.end)].flat()
}
