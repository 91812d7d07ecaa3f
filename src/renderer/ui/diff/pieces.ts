import { diffArrays } from 'diff'
import { revealHidden, type Stretch } from '../../../shared/hidden-characters.ts'
import type { Line } from './lines.ts'

export interface Piece extends Stretch {
  changed: boolean
}

const MAX_MARKED_LENGTH = 5000
const MAX_WORD_EDITS = 200
/** With less than this in common, two lines are different lines, and marks would only be noise. */
const MIN_SHARED = 0.3

/** Words, except that each Chinese or Japanese character stands alone. */
const WORD = /\p{RGI_Emoji}|[[\p{L}\p{N}\p{M}_]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]]+|[ \t]+|[^]/gv

const endOf = (text: string): string => (text.endsWith('\r\n') ? '\r\n' : text.endsWith('\n') ? '\n' : '')
const bodyOf = (text: string): string => text.slice(0, text.length - endOf(text).length)
const wordsOf = (text: string): string[] => bodyOf(text).match(WORD) ?? []

export function piecesOf(line: Line): Piece[] {
  const pieces = markWords(line).flatMap(({ text, changed }) =>
    revealHidden(text).map((part) => ({ ...part, changed })),
  )
  const end = endOf(line.text)
  // A line end is worth showing only where it is all that changed.
  const onlyEndChanged = line.partner !== undefined && bodyOf(line.partner) === bodyOf(line.text)
  if (onlyEndChanged && end) pieces.push({ text: end === '\n' ? 'LF' : 'CRLF', changed: true, hidden: true })
  return pieces
}

function markWords({ kind, text, partner }: Line): Piece[] {
  const body = bodyOf(text)
  const whole = [{ text: body, changed: false }]
  if (partner === undefined || text.length + partner.length > MAX_MARKED_LENGTH) return whole
  const [before, after] = kind === 'removed' ? [text, partner] : [partner, text]
  const pieces = (diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MAX_WORD_EDITS }) ?? [])
    .filter((run) => (kind === 'removed' ? !run.added : !run.removed))
    .map((run) => ({ text: run.value.join(''), changed: run.added || run.removed }))
  const shared = pieces.reduce((sum, piece) => sum + (piece.changed ? 0 : piece.text.trim().length), 0)
  if (shared === 0 || shared < MIN_SHARED * Math.min(body.length, bodyOf(partner).length)) return whole
  // A space between two changed words belongs to the change.
  return pieces.map((piece, index) =>
    piece.text === ' ' && pieces[index - 1]?.changed && pieces[index + 1]?.changed
      ? { ...piece, changed: true }
      : piece,
  )
}
