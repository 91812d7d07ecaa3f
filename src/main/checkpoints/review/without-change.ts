import { splitLines } from '../../../shared/lines.ts'
import { addedBy, lineEdits, removedBy } from '../../diff/lines.ts'

/**
 * Takes a turn's change out of a text that the user has since edited in the same place, where a merge gives up. What
 * is left is the earlier text with the lines that the user wrote. Gives nothing if no part of the change remains.
 */
export function withoutChange(texts: Record<'before' | 'after' | 'now', string>): string | undefined {
  const [before = [], after = [], now = []] = [texts.before, texts.after, texts.now].map((text) =>
    splitLines(text).map((line) => line.trimEnd()),
  )
  const byTurn = lineEdits(before, after)
  const setOf = (lines: string[]): Set<string> => new Set(lines.map((line) => line.trim()))
  const [earlier, written, present] = [setOf(before), setOf(after), setOf(now)]
  // Moving or indenting a line does not make it the user's.
  const isTurns = (line: string): boolean => line !== '' && written.has(line.trim()) && !earlier.has(line.trim())

  // One place for each line that the turn left, and one for the end.
  const places = [...after, undefined].map((kept) => ({ added: [] as string[], kept }))
  function replace(start: number, count: number, lines: string[]): void {
    for (const place of places.slice(start, start + count)) place.kept = undefined
    const place = places[start]
    if (place) place.added = place.added.concat(lines)
  }
  const byUser = lineEdits(after, now)
  const touched = new Set(
    byUser.flatMap(({ beforeStart, beforeCount }) => Array.from({ length: beforeCount }, (_, at) => beforeStart + at)),
  )
  for (const edit of byTurn) {
    const added = addedBy(edit, after)
    const isRewritten = added.length > 0 && added.every((line, at) => touched.has(edit.afterStart + at) || !line)
    const isSettled = isRewritten && !added.some((line) => isTurns(line) && present.has(line.trim()))
    if (!isSettled) replace(edit.afterStart, edit.afterCount, removedBy(edit, before))
  }
  for (const edit of byUser) {
    const own = addedBy(edit, now).filter((line) => !isTurns(line))
    replace(edit.beforeStart, edit.beforeCount, own)
  }
  const lines = places.flatMap(({ added, kept }) => added.concat(kept ?? []))
  const wordsOf = (some: string[]): string => some.filter(Boolean).join('\n')
  return wordsOf(lines) === wordsOf(now) ? undefined : lines.map((line) => `${line}\n`).join('')
}
