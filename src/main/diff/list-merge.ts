import { pairsOf } from '../text/letter-pairs.ts'
import { addedBy, lineEdits, removedBy } from './lines.ts'

/** Our lines, the base's and theirs, by diff3's names. */
export type Conflict = Record<'a' | 'o' | 'b', string[]>
/** Lines that are merged, or the two sides' lines for one place. */
export type Region = { ok: string[] } | Pick<Conflict, 'a' | 'b'>

/** What one side did at a line of the base. One more stands for the end. */
interface Slot {
  addedBefore: string[]
  /** Empty if the line was removed. */
  became: string[]
}

const LIST_LINE = /^\s*([-*+]\s|\d+[.)]\s|#|$)/
/** Matching lines takes time by the square of their number. */
const MAX_LINES = 100

/**
 * Narrows a conflict in a list to the items that both sides changed. To a diff, a reworded item and the new ones next
 * to it are one change, so choosing the other side's wording would drop them too. Prose stays one conflict.
 */
export function narrowConflict({ a, o, b }: Conflict): Region[] {
  const isList = [a, o, b].every((lines) => lines.length <= MAX_LINES && lines.every((line) => LIST_LINE.test(line)))
  if (!isList) return [{ a, b }]
  const theirSlots = slotsOf(o, b)
  return slotsOf(o, a).flatMap((ours, at): Region[] => {
    const theirs = theirSlots[at] as Slot
    const added = [...ours.addedBefore, ...theirs.addedBefore.filter((line) => !ours.addedBefore.includes(line))]
    const [x, y] = [ours.became[0], theirs.became[0]]
    if (x === y || y === o[at]) return [{ ok: [...added, ...ours.became] }]
    if (x === o[at]) return [{ ok: [...added, ...theirs.became] }]
    return [{ ok: added }, { a: ours.became, b: theirs.became }]
  })
}

function slotsOf(base: string[], side: string[]): Slot[] {
  const slots: Slot[] = [...base.map((line) => ({ addedBefore: [], became: [line] })), { addedBefore: [], became: [] }]
  for (const edit of lineEdits(base, side)) {
    const [removed, added] = [removedBy(edit, base), addedBy(edit, side)]
    const slot = (at: number): Slot => slots[edit.beforeStart + at] as Slot
    const grew = added.length > removed.length
    const shift = grew ? bestOffset(removed, added) : -bestOffset(added, removed)
    for (const at of removed.keys()) slot(at).became = added.filter((_, index) => index === at + shift)
    if (!grew) continue
    slot(0).addedBefore.push(...added.slice(0, shift))
    slot(removed.length).addedBefore.push(...added.slice(shift + removed.length))
  }
  return slots
}

/** Where in `many` the run of lines starts that is most like `few`. */
function bestOffset(few: string[], many: string[]): number {
  const [left, right] = [few.map(pairsOf), many.map(pairsOf)]
  const likeness = (x: Set<string>, y = new Set<string>()): number => x.intersection(y).size / (x.union(y).size || 1)
  const scores = Array.from({ length: many.length - few.length + 1 }, (_, offset) =>
    left.reduce((sum, pairs, at) => sum + likeness(pairs, right[offset + at]), 0),
  )
  return scores.indexOf(Math.max(...scores))
}
