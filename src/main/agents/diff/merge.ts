import { addedBy, lineEdits, splitLines } from './lines.ts'

export interface Merge {
  base: string
  ours: string
  theirs: string
  /** Settles a conflict for one side, in place of markers. `conflict` still tells that there was one. */
  prefer?: 'ours' | 'theirs'
  /** For lists in prose: where both sides only add lines at one place, keep both. */
  keepBothAdditions?: boolean
}

interface Replacement {
  side: 'ours' | 'theirs'
  start: number
  end: number
  lines: string[]
}

export const hasConflictMarkers = (text: string): boolean => /^(<{7} current|>{7} proposed)\r?$/m.test(text)

/**
 * A three-way merge by lines. Unlike diff3, it lets changes to neighbouring lines both stand: rules and memories are
 * one a line, and taking back one of them must not clash with the next.
 */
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
  const { lines, conflict } = mergeLines(linesOf(base), linesOf(ours), linesOf(theirs), merge)
  let text = lines.join('')
  if (has((one) => one !== '' && !one.endsWith('\n'))) text = text.replace(/\n$/, '')
  if (has(isCrlf)) text = text.replace(/\r?\n/g, '\r\n')
  return { text: has((one) => one.startsWith('\uFEFF')) ? `\uFEFF${text}` : text, conflict }
}

function mergeLines(
  base: string[],
  ours: string[],
  theirs: string[],
  options: Merge,
): { lines: string[]; conflict: boolean } {
  const parts: string[][] = []
  let done = 0
  let conflict = false
  for (const { start, end, members } of overlaps([
    ...replacements('ours', base, ours),
    ...replacements('theirs', base, theirs),
  ])) {
    const textOf = (side: Replacement['side']): string => {
      let at = start
      let text = ''
      for (const member of members.filter((one) => one.side === side)) {
        text += base.slice(at, member.start).join('') + member.lines.join('')
        at = member.end
      }
      return text + base.slice(at, end).join('')
    }
    const sides = { ours: textOf('ours'), theirs: textOf('theirs') }
    parts.push(base.slice(done, start))
    done = end
    if (members.length === 1 || sides.ours === sides.theirs) parts.push([sides[members[0]?.side ?? 'ours']])
    else if (start === end && options.keepBothAdditions) parts.push(union(sides.ours, sides.theirs))
    else {
      conflict = true
      const marked = ['<<<<<<< current\n', sides.ours, '=======\n', sides.theirs, '>>>>>>> proposed\n']
      parts.push(options.prefer ? [sides[options.prefer]] : marked)
    }
  }
  return { lines: [...parts, base.slice(done)].flat(), conflict }
}

function replacements(side: Replacement['side'], base: string[], changed: string[]): Replacement[] {
  return lineEdits(base, changed).flatMap((edit) => {
    const [start, lines] = [edit.beforeStart, addedBy(edit, changed)]
    return { side, start, end: start + edit.beforeCount, lines }
  })
}

/** Groups the replacements that touch the same lines, or insert at the same place. */
function overlaps(all: Replacement[]): { start: number; end: number; members: Replacement[] }[] {
  const groups: ReturnType<typeof overlaps> = []
  for (const next of all.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const last = groups.at(-1)
    if (last && (next.start < last.end || (next.start === last.start && next.end === last.end))) {
      last.end = Math.max(last.end, next.end)
      last.members.push(next)
    } else groups.push({ start: next.start, end: next.end, members: [next] })
  }
  return groups
}

/** Both additions, with the lines that both start with, such as a heading, only once. */
function union(ours: string, theirs: string): string[] {
  const [first, second] = [splitLines(ours), splitLines(theirs)]
  const differs = second.findIndex((line, at) => line !== first[at])
  return differs < 0 ? first : [...first, ...second.slice(differs)]
}
